// What `inspect` says about `fix`. It tries a rewrite on a few layers only, and runs nothing.
#pragma once

#include "advice/assessment.h"

namespace opfit {

// Gives each cause that would gain by it the rewrites that remove it, and finds where to cut.
void add_remedies(Assessment& assessment);

}  // namespace opfit
