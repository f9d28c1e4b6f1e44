#pragma once

#include <vector>

#include "core/analysis/layers.h"
#include "inspector/reason.h"

namespace opfit {

// Probabilities that are joined to far larger values under one scale, as a detector's scores are to
// its boxes. One finding for each layer that joins them.
std::vector<Finding> crushed_scores(const Layers& layers);

}  // namespace opfit
