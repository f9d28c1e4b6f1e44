#pragma once

#include <vector>

#include "core/analysis/layers.h"
#include "inspector/reason.h"

namespace opfit {

// Biases that a quantizer has cut off at the ends of int32, once for each tensor.
std::vector<Finding> clipped_biases(const Layers& layers);

}  // namespace opfit
