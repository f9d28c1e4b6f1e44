#pragma once

#include <vector>

#include "core/analysis/input_sizes.h"

namespace opfit {

// Throws if `sizes` gives an input two shapes, or a shape gives a named dimension another size
// than `dims` does. A name that the model lacks is left for size_inputs to refuse.
void require_no_conflict(const std::vector<NamedType>& inputs, const InputSizes& sizes);

}  // namespace opfit
