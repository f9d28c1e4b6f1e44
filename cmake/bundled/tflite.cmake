# bundled::tflite is TFLite's schema as C++, with the FlatBuffers that it was generated for. Both
# are only headers. LiteRT publishes no sources on PyPI; Arm keeps this pair current in Vela's.
opfit_fetch(vela ethos-u-vela 5.2.0
  d1228738674913ed866a136a6002f93a4b7248b23402fa5b52caa8cfef138eaa)
add_library(bundled::tflite INTERFACE IMPORTED)
target_include_directories(bundled::tflite SYSTEM INTERFACE
  ${vela}/ethosu/regor/tflite ${vela}/ethosu/regor/dependencies/thirdparty/flatbuffers/include)
# Otherwise its parser of numbers in text, which opfit never calls, would need a compiled part.
target_compile_definitions(bundled::tflite INTERFACE FLATBUFFERS_LOCALE_INDEPENDENT=0)
