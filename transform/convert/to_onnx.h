#pragma once

#include "core/analysis/analysis.h"
#include "transform/convert/remarks.h"

namespace opfit::conversion {

// A TFLite model as an ONNX one, with the same inputs and outputs. A quantized operator becomes a
// float one between DequantizeLinear and QuantizeLinear. It is not run. Throws one refusal that
// names all that has no counterpart.
Translation to_onnx(const Analysis& analysis);

// One of its nodes as a model, whose inputs are those that are computed at run time.
Translation to_onnx(const Analysis& analysis, NodeId node);

}  // namespace opfit::conversion
