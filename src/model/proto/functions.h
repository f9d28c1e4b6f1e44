#pragma once

#include "model/proto/source.h"

namespace opfit {

// Each call's outputs keep their names, and its body takes its place in the order.
void inline_functions(onnx::ModelProto& model);

}  // namespace opfit
