#pragma once

#include <vector>

#include "core/analysis/layers.h"

namespace opfit {

// For each value, whether it has its channels on axis 1. Convolutions and pools say so of their
// operands, and operators that do not care about the order of axes pass it on, both ways.
std::vector<bool> find_feature_maps(const Layers& layers);

}  // namespace opfit
