#pragma once

#include <vector>

#include "core/analysis/layers.h"
#include "inspector/reason.h"

namespace opfit {

// One finding for each connected group of float layers that is both fed by and feeds quantized
// ones.
std::vector<Finding> float_islands(const Layers& layers);

}  // namespace opfit
