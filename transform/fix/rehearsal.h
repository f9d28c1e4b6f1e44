// A Rehearsal is what `fix` would make of a model, short of running it.
#pragma once

#include <set>
#include <vector>

#include "transform/fix/recipe.h"

namespace opfit::rewrites {

class Rehearsal {
 public:
  // It refers to the Assessment.
  Rehearsal(const Assessment& assessment, const std::vector<const Rewrite*>& allowed);

  bool removes(const Cause& cause) const;
  bool uses(const Rewrite* rewrite) const { return used_.contains(rewrite); }

 private:
  const Assessment& assessment_;
  TrialPtr before_;
  TrialPtr after_;  // null if `fix` would change nothing, or refuse the model
  std::set<const Rewrite*> used_;
};

// Whether opfit has a kernel for every node.
bool can_be_run(const Analysis& analysis);

}  // namespace opfit::rewrites
