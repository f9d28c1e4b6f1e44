#pragma once

#include <optional>

#include "core/analysis/layers.h"

namespace opfit {

// The value with the format that its producer gives it, or else its first reader.
Operand as_held(const Layers& layers, ValueId value);
// That of its format. Floats without one are of `assumed_type`, if that is known.
DType type_held(const Layers& layers, const Operand& operand, DType assumed_type = DType::kUnknown);

// The size of a tensor as a device holds it. Floats count as `assumed_type`, if that is known.
std::optional<double> bytes_of(const Layers& layers, const Operand& operand, DType assumed_type);

// Whether the operator's first result is its first input's elements, in the same order.
bool only_reshapes(const ops::Traits& traits);

}  // namespace opfit
