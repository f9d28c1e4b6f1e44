#pragma once

#include <string>

#include "targets/document.h"

namespace opfit {

// The ONNX text of a spec test's model, with each $name replaced by its entry in `values`.
std::string test_model_text(const Document& test, const Document& values);

}  // namespace opfit
