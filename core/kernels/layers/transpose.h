#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernels/layers/machine.h"

namespace opfit::kernels {

// Dense matrices, one after another.
struct Matrices {
  const std::byte* data;
  std::int64_t count;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t element_bytes;  // 1, 2, 4 or 8
};

// This turns channels-first into channels-last, and back.
void transpose(const Machine& machine, const Matrices& x, std::byte* y);

}  // namespace opfit::kernels
