#pragma once

#include <set>

#include "advice/fix/reach.h"

namespace opfit::rewrites {

struct Improvement {
  Outcome outcome;
  std::set<const Rewrite*> reached;  // whether they stayed or not
};

// The rewrites that make the model better, without those that it is as good without. Searching
// again from the result finds nothing.
Improvement improve(const TrialPtr& start, const Menu& menu);

}  // namespace opfit::rewrites
