#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernels/geometry.h"
#include "core/kernels/layers/filters.h"

namespace opfit::kernels {

// Dense channels-last images, and how a window slides over them.
struct Images {
  Element element;
  const std::byte* data;
  std::int64_t count;
  WindowAxis height;
  WindowAxis width;
  std::int64_t channels;
  std::int32_t zero_point = 0;

  std::int64_t element_bytes() const { return element == Element::kFloat ? 4 : 1; }
  std::int64_t pixel_bytes() const { return channels * element_bytes(); }
  const std::byte* pixel(std::int64_t image, std::int64_t row, std::int64_t column) const {
    return data + (((((image * height.input) + row) * width.input) + column) * pixel_bytes());
  }
};

}  // namespace opfit::kernels
