#pragma once

#include <map>

#include "transform/fix/reach.h"

namespace opfit::rewrites {

struct Improvement {
  Outcome outcome;
  // Whether they stayed or not, each with the error that it brings in by itself, or null.
  std::map<const Rewrite*, const Rule*> reached;
};

// The rewrites that make the model better, without those that it is as good without. Searching
// again from the result finds nothing.
Improvement improve(const TrialPtr& start, const Menu& menu);

}  // namespace opfit::rewrites
