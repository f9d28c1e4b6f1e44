// What removing a cause would gain, found by planning again without it.
#pragma once

#include <vector>

#include "advice/causes.h"

namespace opfit {

struct Assessment;

// Gives the largest of `causes` their gains, joins those that only pay together, and ranks them.
// Open input sizes come first, since no other verdict is final without them; then nodes that no
// device can run; then the rest by the time saved, or without times by subgraphs and compute.
// Of `assessment`, all but the causes and findings must be there.
std::vector<Cause> rank_by_gain(std::vector<Cause> causes, const Assessment& assessment);

}  // namespace opfit
