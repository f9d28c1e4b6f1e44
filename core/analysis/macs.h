#pragma once

#include <optional>
#include <vector>

#include "core/analysis/layers.h"

namespace opfit {

// All of a node's bodies, but one branch of an If on a constant. Null for one that is malformed.
std::vector<const Analysis*> bodies_that_may_run(const Analysis& analysis, const Node& node);

// Whether opfit has no definition of the layer's own operator, whatever its bodies hold.
inline bool is_unknown_operator(const Layers& layers, LayerId id) {
  return layers[id].traits->is(ops::kUnknown);
}

// The multiply-accumulates of a layer's convolutions and matrix products, and 0 for a layer that is
// known to have none. Empty if the operator, a size or a number of rounds is unknown. An If counts
// its costlier branch.
std::optional<double> count_macs(const Layers& layers, LayerId id);

}  // namespace opfit
