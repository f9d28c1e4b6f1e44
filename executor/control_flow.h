// Nodes that run a graph: If, Loop, Scan, SequenceMap, operators that ONNX defines by others, and
// TFLite's IF, WHILE, CALL_ONCE and STABLEHLO_COMPOSITE.
#pragma once

#include "core/analysis/analysis.h"
#include "executor/step.h"
#include "executor/workspace.h"

namespace opfit::executor {

// Whether body_step can run the node.
bool runs_a_body(const Node& node);

// Whether the node runs as ONNX's definition of it, for want of an operator in ops/.
bool runs_as_function(const Node& node);
// That definition. Throws, naming the node, if there is none for its types and attributes.
Graph function_of(const Analysis& analysis, const Node& node);

// A body that is invalid for these shapes fails only when it is reached: exporters leave such
// branches behind conditions that are never true.
Step body_step(const Analysis& analysis, const Node& node,
               const std::shared_ptr<Workspace>& workspace);

}  // namespace opfit::executor
