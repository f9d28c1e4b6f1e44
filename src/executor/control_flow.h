// If, Loop and Scan.
#pragma once

#include "analysis/analysis.h"
#include "executor/step.h"

namespace opfit::executor {

// Whether body_step can run the node.
bool runs_a_body(const Analysis& analysis, const Node& node);

// A body that is invalid for these shapes fails only when it is reached: exporters leave such
// branches behind conditions that are never true.
Step body_step(const Analysis& analysis, const Node& node);

}  // namespace opfit::executor
