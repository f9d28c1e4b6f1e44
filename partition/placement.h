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

// Departures from what the verdicts say, by layer. Either may be empty.
struct Exceptions {
  std::vector<bool> granted;  // taken whatever the rules say, to show what that would gain
  std::vector<bool> wanted;   // any other layer stays on the fallback, with no reason given
};

// Predicts the vendor's compiler: all that is supported, then neighbour and partition rules, which
// only ever demote, to a fixed point.
Placement place(const Layers& layers, const Target& target, const Verdicts& verdicts,
                const Exceptions& exceptions = {});

}  // namespace opfit
