# Compiles libonnx, which Debian has only in a version too old for opfit.
block()
  set(root ${OPFIT_AARCH64_PREFIX}/src)
  set(generated ${PROJECT_BINARY_DIR}/onnx_messages)
  file(MAKE_DIRECTORY ${generated})

  # It must be Debian's protoc, of the same version as the library.
  find_program(OPFIT_PROTOC protoc PATHS /usr/bin NO_DEFAULT_PATH REQUIRED)
  set(protos onnx/onnx-ml.proto onnx/onnx-operators-ml.proto onnx/onnx-data.proto)
  list(TRANSFORM protos REPLACE "(.*)proto$" "${generated}/\\1pb.cc" OUTPUT_VARIABLE messages)
  add_custom_command(
    OUTPUT ${messages}
    COMMAND ${OPFIT_PROTOC} --cpp_out=${generated} ${protos}
    WORKING_DIRECTORY ${root}
    VERBATIM)

  add_library(aarch64_onnx_headers INTERFACE ${messages})
  target_include_directories(aarch64_onnx_headers SYSTEM INTERFACE ${generated} ${root})
  target_compile_definitions(aarch64_onnx_headers INTERFACE ONNX_ML=1 ONNX_NAMESPACE=onnx)

  file(GLOB operators ${root}/onnx/defs/*/*.cc)
  file(GLOB_RECURSE core ${root}/onnx/*.cc)
  list(REMOVE_ITEM core ${operators})

  # The operators' definitions are most of the code, and run only while a model loads.
  add_library(aarch64_onnx_operators OBJECT ${operators})
  target_compile_options(aarch64_onnx_operators PRIVATE -O0 -w)
  target_link_libraries(aarch64_onnx_operators PRIVATE aarch64_onnx_headers)

  add_library(aarch64_onnx STATIC ${core} ${messages} $<TARGET_OBJECTS:aarch64_onnx_operators>)
  add_library(ONNX::onnx ALIAS aarch64_onnx)
  target_compile_options(aarch64_onnx PRIVATE -O1 -w)
  target_link_libraries(aarch64_onnx PUBLIC aarch64_onnx_headers protobuf::libprotobuf)
  # opfit_list_onnx_operators() looks for the headers on this target itself.
  target_include_directories(aarch64_onnx SYSTEM INTERFACE ${root})

  set_target_properties(aarch64_onnx aarch64_onnx_operators PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
  # protoc gives each file's tables the same names, and the others specialise templates late.
  set_source_files_properties(${messages} ${root}/onnx/defs/tensor_proto_util.cc
    ${root}/onnx/defs/tensor_util.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endblock()
