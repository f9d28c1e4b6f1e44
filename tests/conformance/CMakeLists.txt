# onnx's sources hold its operator tests, as data.
add_executable(conformance_tests node_test.cpp)
target_compile_definitions(conformance_tests PRIVATE
  OPFIT_ONNX_TESTS="${OPFIT_ONNX_SOURCES}/onnx/backend/test/data")
target_link_libraries(conformance_tests PRIVATE opfit_executor opfit_test_main)
add_test(NAME conformance COMMAND conformance_tests)
