#pragma once

#include <vector>

#include "core/analysis/layers.h"
#include "inspector/reason.h"

namespace opfit {

// Masks whose depth sets the scale of the scores that a Softmax reads. One finding for each layer
// that applies one.
std::vector<Finding> wide_masks(const Layers& layers);

}  // namespace opfit
