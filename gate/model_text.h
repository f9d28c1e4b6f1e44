// The short notation for a model that specs' tests and probes share.
#pragma once

#include <functional>
#include <string>

#include "core/model/graph.h"
#include "targets/document.h"

namespace opfit {

// The ONNX text of `model`, with each $name replaced by its entry in `values`.
std::string model_text(const Document& model, const Document& values);

// Such text stands for a TFLite model through the conversion, which lies outside gate/.
using ToTflite = std::function<Graph(const Graph&)>;

// Whether it names TFLite's own operators, and so means nothing until it is converted.
bool needs_conversion(const Graph& graph);

}  // namespace opfit
