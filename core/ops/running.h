// What the executor asks of a node beside ops::evaluate.
#pragma once

#include <vector>

#include "core/ops/evaluate.h"

namespace opfit::ops {

// Whether any kernel of the node's format takes such tensors.
bool may_take(const Node& node, DType type);

// As evaluate. A node that overwrites some inputs gives one more tensor for each input: what that
// now holds, or nothing.
std::vector<Tensor> results_and_states(const Node& node, Inputs inputs);

}  // namespace opfit::ops
