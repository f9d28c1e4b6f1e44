#pragma once

#include <functional>
#include <unordered_set>
#include <vector>

#include "model/graph.h"
#include "model/schema.h"

namespace opfit {

// Analyses a body with these input types, and gives the types of its outputs.
using BodyInference = std::function<std::vector<Type>(const Graph&, const std::vector<Type>&)>;

// Loop and Scan bodies whose state was seen to change shape. Finding that out takes a second pass,
// which nested loops would otherwise repeat at every level.
using ReshapingBodies = std::unordered_set<const Graph*>;

// The branch that an If always takes; null if that depends on an input, or for another operator.
const Graph* taken_branch(const Node& node, const InputFacts& inputs);

// For a node that has a schema and bodies.
Inference infer_control_flow(const Node& node, const InputFacts& inputs, const BodyInference& infer,
                             ReshapingBodies& reshaping);

}  // namespace opfit
