#pragma once

#include <vector>

#include "core/analysis/layers.h"
#include "inspector/reason.h"

namespace opfit {

// Scales that are collapsed, invalid or inconsistent, once for each tensor.
std::vector<Finding> scale_findings(const Layers& layers);

}  // namespace opfit
