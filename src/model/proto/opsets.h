#pragma once

#include "model/proto/source.h"

namespace opfit {

bool has_old_opset(const onnx::ModelProto& model);

// Converts a well-formed model to opset 7. Each node's outputs keep their names, and any new node
// comes before the node that it serves.
void convert_old_opset(onnx::ModelProto& model);

// Throws if an operator has no conversion. Tensors keep their names.
void raise_opset(onnx::ModelProto& model, int opset);

}  // namespace opfit
