#pragma once

#include <optional>

#include "core/model/graph.h"
#include "core/model/schema.h"

namespace opfit {

// The types of a node's outputs. Empty for an operator that opfit does not know. The node has no
// bodies.
std::optional<Inference> infer(const Node& node, const InputFacts& inputs);

}  // namespace opfit
