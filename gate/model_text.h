// The short notation for a model that specs' tests and probes share.
#pragma once

#include <string>

#include "targets/document.h"

namespace opfit {

// The ONNX text of `model`, with each $name replaced by its entry in `values`.
std::string model_text(const Document& model, const Document& values);

}  // namespace opfit
