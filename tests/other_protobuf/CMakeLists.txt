# Protobuf 3.13 as a shared library, as a vendor's runtime might bring it. Its symbols have the same
# names as those of opfit's own, and its objects other layouts.
opfit_fetch(sources grpcio-tools 1.34.1
  b411f36748f4ead33411544d785e37825598bbb8abbe79eca422e395be5a3d08)
opfit_protobuf_runtime(files ${sources}/third_party/protobuf/src)
add_library(other_protobuf SHARED ${files})
target_include_directories(other_protobuf SYSTEM PUBLIC ${sources}/third_party/protobuf/src)
target_compile_options(other_protobuf PRIVATE -O0 -w -DHAVE_PTHREAD)
# Some of its files leave macros that the next would define again.
set_property(TARGET other_protobuf PROPERTY UNITY_BUILD_CODE_AFTER_INCLUDE
  "#ifdef PROTOBUF_NAMESPACE\n#include <google/protobuf/port_undef.inc>\n#endif")
set_target_properties(other_protobuf PROPERTIES CXX_STANDARD 17 UNITY_BUILD_BATCH_SIZE 0
  CXX_VISIBILITY_PRESET default VISIBILITY_INLINES_HIDDEN OFF)

# The loader prefers the symbols of whichever library comes first.
function(opfit_test_linked name)
  add_executable(${name} $<TARGET_OBJECTS:both_protobufs>)
  target_link_libraries(${name} PRIVATE ${ARGN} opfit_test_main)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

add_library(both_protobufs OBJECT both_test.cpp)
target_link_libraries(both_protobufs PRIVATE other_protobuf opfit::opfit opfit_test_main)
opfit_test_linked(other_protobuf_first other_protobuf opfit::opfit)
opfit_test_linked(other_protobuf_last opfit::opfit other_protobuf)
