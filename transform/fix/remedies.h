// What `inspect` says about `fix`. It runs nothing, and in a large model tries a rewrite on a few
// layers only.
#pragma once

#include "advice/assessment.h"

namespace opfit {

// Gives each cause the rewrites with which `fix` removes it, and finds where to cut.
void add_remedies(Assessment& assessment);

// Where to cut off the post-processing. Empty unless the target makes one of the tensors there.
TailCut find_cut(const Assessment& assessment);

}  // namespace opfit
