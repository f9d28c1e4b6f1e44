# From the ground up: a folder uses only those above it in this list.
opfit_folder(base)
opfit_folder(model USES base LINKS ONNX::onnx protobuf::libprotobuf opfit_boost)
opfit_folder(kernels USES base)
opfit_folder(ops USES model kernels)
opfit_folder(analysis USES ops)
opfit_folder(executor USES analysis)
opfit_folder(targets USES analysis LINKS yaml-cpp::yaml-cpp nlohmann_json::nlohmann_json)
opfit_folder(inspector USES targets)
opfit_folder(partition USES inspector executor LINKS nlohmann_json::nlohmann_json opfit_boost)
opfit_folder(advice USES partition LINKS opfit_boost)
opfit_folder(gate USES advice)
opfit_folder(report USES gate LINKS nlohmann_json::nlohmann_json)
opfit_folder(cli USES report LINKS CLI11::CLI11)

file(GLOB_RECURSE specs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/target_specs/*.yaml)
list(FILTER specs EXCLUDE REGEX "\\.tests\\.yaml$")
set(embed ${PROJECT_SOURCE_DIR}/cmake/embed_specs.cmake)
add_custom_command(
  OUTPUT builtin_specs.cpp
  COMMAND ${CMAKE_COMMAND} "-DSPECS=${specs}" -DOUTPUT=builtin_specs.cpp -P ${embed}
  DEPENDS ${specs} ${embed}
  VERBATIM)
target_sources(opfit_targets PRIVATE builtin_specs.cpp)
target_compile_definitions(opfit_cli PRIVATE OPFIT_VERSION="${PROJECT_VERSION}")

add_executable(opfit cli/main.cpp)
target_link_libraries(opfit PRIVATE opfit_cli opfit_options)
set_target_properties(opfit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
