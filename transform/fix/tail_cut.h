#pragma once

#include "advice/assessment.h"

namespace opfit {

// Empty unless the target makes one of those tensors, so that the cut leaves it something.
TailCut find_cut(const Assessment& assessment);

}  // namespace opfit
