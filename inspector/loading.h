#pragma once

#include <vector>

#include "core/analysis/layers.h"
#include "inspector/reason.h"
#include "inspector/verdicts.h"
#include "targets/target.h"

namespace opfit {

// Whether the node has a fault, other than that opfit does not know an operator for which the
// target has kernels.
bool has_true_fault(const Target& target, const Analysis& analysis, NodeId id);

// Why the target's runtime would not load the file, beyond what `verdicts` say. A runtime reads
// every node, so this covers those that opfit folds or drops, and those in bodies. Empty for a
// target with no table of kernels.
std::vector<Finding> load_failures(const Layers& layers, const Target& target,
                                   const Verdicts& verdicts);

}  // namespace opfit
