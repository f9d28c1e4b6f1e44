// The inner loop that the matrix product and the convolution share.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "core/kernels/matrix.h"

namespace opfit::kernels {

// A piece of a right-hand matrix: small enough for the first-level cache, and of a fixed width so
// that a compiler can keep a row of sums in vector registers.
template <class T>
struct Panel {
  static constexpr std::int64_t kWidth = 32;
  static constexpr std::int64_t kDepth = 128;

  std::array<std::array<T, kWidth>, kDepth> cells{};
  std::int64_t depth = 0;
  std::int64_t width = 0;  // columns beyond it are multiplied too, and then dropped
};

// y += a * panel, for `rows` rows of y that lie `y_stride` apart.
template <class T>
void multiply_add(MatrixView<T> a, std::int64_t rows, const Panel<T>& panel, SumOf<T>* y,
                  std::int64_t y_stride) {
  // Unsigned, so that a sum too large for 32 bits wraps and is not undefined.
  using Sum = std::conditional_t<std::is_same_v<T, std::int16_t>, std::uint32_t, T>;
  for (std::int64_t row = 0; row < rows; ++row) {
    std::array<Sum, Panel<T>::kWidth> sums{};
    for (std::int64_t k = 0; k < panel.depth; ++k) {
      const T factor = a.at(row, k);
#pragma GCC unroll 32
      for (std::int64_t j = 0; j < Panel<T>::kWidth; ++j) sums[j] += factor * panel.cells[k][j];
    }
    SumOf<T>* to = y + (row * y_stride);
    for (std::int64_t j = 0; j < panel.width; ++j) to[j] = static_cast<SumOf<T>>(to[j] + sums[j]);
  }
}

}  // namespace opfit::kernels
