#pragma once

#include "core/model/onnx/source.h"

namespace opfit {

// Both throw if an operator has no conversion. Tensors keep their names.

// Converts each node that is marked with an opset of its own to the model's.
void convert_marked_nodes(Source& source);
void raise_opset(Source& source, int opset);

}  // namespace opfit
