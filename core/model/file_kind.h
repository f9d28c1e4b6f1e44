// Tells the files that people pass by mistake from ONNX models.
#pragma once

#include <string_view>

namespace opfit {

// Throws, saying what the file is and what to do, if `bytes` are of a known other kind.
void reject_other_kinds(std::string_view bytes);

bool starts_like_binary_model(std::string_view bytes);
bool starts_like_text_model(std::string_view bytes);

}  // namespace opfit
