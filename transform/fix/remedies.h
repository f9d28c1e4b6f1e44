// What `inspect` says about `fix`. It runs nothing, and in a large model tries a rewrite on a few
// layers only.
#pragma once

#include "advice/assessment.h"

namespace opfit {

// Gives each cause the rewrites with which `fix` removes it, and finds where to cut.
void add_remedies(Assessment& assessment);

// Finds where to cut off the post-processing, if the target makes one of the tensors there. For a
// runtime that loads one subgraph, only a cut that leaves one will do.
void add_cut(Assessment& assessment);

}  // namespace opfit
