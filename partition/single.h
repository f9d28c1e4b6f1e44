#pragma once

#include <vector>

#include "partition/placement.h"

namespace opfit {

// The one target subgraph with the most compute that can be made of `vendor`'s, or on a tie the
// most layers. It only takes layers off the target. `granted` is what `vendor` was placed with.
Placement place_single(const Layers& layers, const Target& target, const Verdicts& verdicts,
                       const Placement& vendor, const std::vector<bool>& granted = {});

}  // namespace opfit
