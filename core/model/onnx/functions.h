#pragma once

#include "core/model/onnx/source.h"

namespace opfit {

// Each call's outputs keep their names, and its body takes its place in the order. A node that its
// function's opset defines otherwise than the model's is marked with the former.
void inline_functions(onnx::ModelProto& model);

}  // namespace opfit
