#pragma once

#include <unordered_map>
#include <vector>

#include "inspector/verdicts.h"
#include "partition/plan.h"

namespace opfit {

struct Placement {
  Plan plan;
  std::unordered_map<LayerId, std::vector<Reason>> demotions;  // layers that were fine on their own
  std::vector<Finding> findings;
};

// Predicts the vendor's compiler: all that is supported, then neighbour and partition rules, which
// only ever demote, to a fixed point.
//
// Layers in `granted` stay on the target whatever the rules say, to show what that would gain.
Placement place(const Layers& layers, const Target& target, const Verdicts& verdicts,
                const std::vector<bool>& granted = {});

}  // namespace opfit
