#pragma once

#include "core/model/graph.h"
#include "transform/convert/remarks.h"

namespace opfit::conversion {

// An ONNX model of fixed sizes as a TFLite one, with the same inputs and outputs. It is not run.
// Throws one refusal that names all that has no counterpart. A node of the domain "tflite" or
// "tflite.custom" becomes that very operator, as docs/converting.md says.
Translation to_tflite(const Graph& graph);

}  // namespace opfit::conversion
