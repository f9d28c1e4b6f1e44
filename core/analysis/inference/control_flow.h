#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>
#include <vector>

#include "core/model/graph.h"
#include "core/model/schema.h"

namespace opfit {

// Analyses a body with these input types, and gives the types of its outputs.
using BodyInference = std::function<std::vector<Type>(const Graph&, const std::vector<Type>&)>;

// What stays the same about the state of a Loop or a Scan in all rounds.
enum class StateShapes : std::uint8_t { kWhole, kRanks, kNone };

// Finding that out takes more passes, which nested loops would otherwise repeat at every level.
using ReshapingBodies = std::unordered_map<const Graph*, StateShapes>;

// The branch that an If always takes; null if that depends on an input, or for another operator.
const Graph* taken_branch(const Node& node, const InputFacts& inputs);

// Analyses each body of a TFLite node. Gives the types of its results, or none if the bodies do not
// settle them. Throws a refusal if a body does not fit the node.
std::vector<Type> infer_tflite_bodies(const Node& node, const InputFacts& inputs,
                                      const BodyInference& infer, ReshapingBodies& reshaping);

// For a node that has a schema and bodies.
Inference infer_control_flow(const Node& node, const InputFacts& inputs, const BodyInference& infer,
                             ReshapingBodies& reshaping);

}  // namespace opfit
