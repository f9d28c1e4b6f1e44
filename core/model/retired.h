// Operators of the default domain that ONNX does not define at a node's opset, and onnxruntime
// runs.
#pragma once

#include <string_view>

#include "core/model/graph.h"

namespace opfit {

// ONNX dropped its experimental operators, and onnxruntime refuses them from this opset on.
inline constexpr int kRetiredAt = 10;

// One of those, such as ImageScaler.
bool is_retired_operator(std::string_view op);
// Those, onnxruntime's own, and standard operators in an opset that lacks them. The first result of
// each has the element type and the rank of the first input.
bool is_runtime_extra(const Node& node);

}  // namespace opfit
