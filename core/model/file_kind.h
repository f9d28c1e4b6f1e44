// Tells the files that people pass by mistake from models, and the formats from each other.
#pragma once

#include <string_view>

namespace opfit {

// Throws, saying what the file is and what to do, if `bytes` are of a known other kind.
void reject_other_kinds(std::string_view bytes);

bool starts_like_tflite_model(std::string_view bytes);
// These two are ONNX's.
bool starts_like_binary_model(std::string_view bytes);
bool starts_like_text_model(std::string_view bytes);

}  // namespace opfit
