#pragma once

#include <optional>

#include "core/analysis/layers.h"

namespace opfit {

// The size of a tensor as a device holds it. Floats count as `assumed_type`, if that is known.
std::optional<double> bytes_of(const Layers& layers, const Operand& operand, DType assumed_type);

}  // namespace opfit
