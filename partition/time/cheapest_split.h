// Choices of the layers to keep on the target, by time alone: no rule is asked. Fusions stay whole,
// and a layer that has no time on one of the devices stays where it is.
#pragma once

#include <vector>

#include "partition/plan.h"
#include "partition/time/costs.h"

namespace opfit {

struct Split {
  std::vector<bool> on_target;
  double ms = 0;  // of layers and transfers
};

// Of the `allowed` layers, the part with the least time in layers and transfers.
Split cheapest_split(const Costs& costs, const std::vector<bool>& allowed,
                     const query::Fusions& fusions);

// What `plan` has on the target, less the pieces that gain no more than their launch costs.
std::vector<bool> pieces_worth_launching(const Costs& costs, const Plan& plan);

}  // namespace opfit
