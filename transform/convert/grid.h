#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/ops/resampling.h"

namespace opfit::conversion {

// Along one axis of a Resize, what each cell of the result is made from.
using Cells = std::vector<std::vector<ops::Tap>>;

// Where TFLite's resizing operators take their cells from.
struct Grid {
  bool aligns_corners;
  bool has_half_pixels;

  // The nearest coordinate_transformation_mode of ONNX's.
  std::string_view name() const;
  // As a position between the input's cells.
  double source(bool is_nearest, std::int64_t cell, std::int64_t input, std::int64_t output) const;
  bool gives(const Cells& cells, bool is_nearest, std::int64_t input) const;
};

}  // namespace opfit::conversion
