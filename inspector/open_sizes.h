#pragma once

#include <span>

#include "core/analysis/layers.h"
#include "inspector/reason.h"

namespace opfit {

// Whether a layer is off the target only for want of the inputs' sizes.
bool awaits_input_sizes(const Layers& layers, LayerId id, std::span<const Reason> reasons);

}  // namespace opfit
