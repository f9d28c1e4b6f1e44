# The onnx Python package holds ONNX's operator tests, as data.
list(TRANSFORM CMAKE_PREFIX_PATH APPEND "/lib/python3*/site-packages" OUTPUT_VARIABLE patterns)
file(GLOB site_packages "" ${patterns})
find_path(OPFIT_ONNX_NODE_TESTS test_abs/model.onnx PATHS ${site_packages}
  PATH_SUFFIXES onnx/backend/test/data/node NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
  DOC "The folder backend/test/data/node of the onnx Python package")
if(NOT OPFIT_ONNX_NODE_TESTS)
  message(WARNING "ONNX's operator tests will not run: set OPFIT_ONNX_NODE_TESTS to their folder")
  return()
endif()

add_executable(conformance_tests node_test.cpp)
target_compile_definitions(conformance_tests PRIVATE
  OPFIT_ONNX_NODE_TESTS="${OPFIT_ONNX_NODE_TESTS}")
target_link_libraries(conformance_tests PRIVATE opfit_executor opfit_test_main)
add_test(NAME conformance COMMAND conformance_tests)
