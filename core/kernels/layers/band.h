// A Band is the part of an image that some rows of a convolution's result need, padded and in the
// form that the kernels multiply, so that they meet no edge and no conversion.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernels/layers/images.h"
#include "core/kernels/layers/machine.h"

namespace opfit::kernels {

struct Band {
  const std::byte* data;
  std::int64_t row_bytes;
  std::int64_t pixel_bytes;
  std::int32_t zero_point;
};

struct BandRequest {
  std::int64_t image;
  Interval rows;         // of the result
  std::int64_t columns;  // of the result. Both may reach past it.
  Interval channels;
  Operands operands;  // for bytes
};

// It lasts until the thread stages another.
Band stage(const KernelSet& set, const Images& x, const BandRequest& request);

// How many inputs, with padding, lie under that many outputs.
constexpr std::int64_t span_of(const WindowAxis& axis, std::int64_t outputs) {
  return ((outputs - 1) * axis.stride) + ((axis.kernel - 1) * axis.dilation) + 1;
}

}  // namespace opfit::kernels
