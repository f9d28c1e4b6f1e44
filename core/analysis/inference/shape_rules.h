// Shapes that onnx's own inference gets wrong or leaves open.
#pragma once

#include <optional>
#include <string_view>

#include "core/model/graph.h"
#include "core/model/schema.h"

namespace opfit {

// The shape of the results of `node`, seen as the float operator `op`. Empty where onnx's answer
// stands. Throws if the node is malformed.
std::optional<Dims> own_shape(std::string_view op, const Node& node, const InputFacts& inputs);

// After a slice in steps of 1. Without a bound for each of `axes`, their extents are open.
Dims sliced_dims(Dims dims, const Shape& axes, const Shape& starts, const Shape& ends);

}  // namespace opfit
