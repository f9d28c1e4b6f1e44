#pragma once

#include <vector>

#include "core/analysis/layers.h"

namespace opfit {

// For each value, the largest magnitude that constants and saturating activations drive it to, as
// a box decoder's grid and strides do. Activations with no bound count as 0, so real values may be
// larger, but a large figure is never an artefact of a loose bound.
std::vector<double> find_reach(const Layers& layers);

// For each layer, whether it is post-processing: compute lies before it, and none after. That of
// the layers in `uncounted`, which may be empty, does not count.
std::vector<bool> find_tail(const Layers& layers, const std::vector<bool>& uncounted = {});

}  // namespace opfit
