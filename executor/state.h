// TFLite's nodes that read or change the Variables.
#pragma once

#include <memory>

#include "executor/step.h"
#include "executor/variables.h"

namespace opfit::executor {

// Whether it makes the handle of a resource variable, or reads or assigns one.
bool uses_a_resource(const Node& node);

// For a node that has_state, and runs no body.
Step state_step(const Node& node, const std::shared_ptr<Variables>& variables);
// The step, with the variable tensors among its reads taken from `variables`. If it gives a tensor
// for each read after its results, those that are something replace them.
Step with_variable_tensors(const Graph& graph, Step step,
                           const std::shared_ptr<Variables>& variables);

}  // namespace opfit::executor
