// How a window slides over a dense, channels-first input.
#pragma once

#include <array>
#include <cstdint>

namespace opfit::kernels {

struct WindowAxis {
  std::int64_t input = 1;
  std::int64_t output = 1;
  std::int64_t kernel = 1;
  std::int64_t stride = 1;
  std::int64_t dilation = 1;
  std::int64_t pad_begin = 0;
  std::int64_t pad_end = 0;
};

// Depth, height and width. A window with fewer axes leaves the first ones at their defaults.
using Geometry = std::array<WindowAxis, 3>;
using Point = std::array<std::int64_t, 3>;

// Names the input, the output or the kernel of a Geometry.
using Extent = std::int64_t WindowAxis::*;

inline std::int64_t count_of(const Geometry& geometry, Extent extent) {
  return geometry[0].*extent * geometry[1].*extent * geometry[2].*extent;
}

// The point that comes `index`th in row-major order.
inline Point point_at(const Geometry& geometry, Extent extent, std::int64_t index) {
  const std::int64_t row = index / geometry[2].*extent;
  return {row / geometry[1].*extent, row % geometry[1].*extent, index % geometry[2].*extent};
}

}  // namespace opfit::kernels
