// What the findings on quantization ask of a tensor's format.
#pragma once

#include <string>
#include <vector>

#include "core/analysis/layers.h"

namespace opfit {

// The real numbers that a format of integers can hold.
struct StoredRange {
  double step = 0;
  double low = 0;
  double high = 0;
};

// One for each scale. Empty for a tensor that is not quantized to integers, or has an invalid
// scale.
std::vector<StoredRange> stored_ranges(const Analysis& analysis, const Operand& operand);

// A scale as messages give it.
std::string scale_text(double value);

}  // namespace opfit
