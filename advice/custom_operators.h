#pragma once

#include <vector>

#include "inspector/reason.h"
#include "targets/target.h"

namespace opfit {

// For TFLite: the first of each custom operator that is a compiled subgraph, or that opfit does not
// know and the target does not list.
std::vector<Finding> custom_operator_findings(const Layers& layers, const Target& target);

}  // namespace opfit
