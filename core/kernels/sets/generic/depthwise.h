// Depthwise convolution: each lane is a channel, and a tile is two vectors of a few pixels.
//
// A `Tap` has the types Operand and Sums, the tile's kRows, `weights` and `add_product` for one tap
// or two, and `in_order`, which puts the two vectors' lanes in the channels' order.
#pragma once

#include <array>
#include <type_traits>

#include "core/kernels/sets/generic/vectors.h"
#include "core/kernels/sets/kernel_set.h"

namespace opfit::kernels::generic {

template <class Isa>
struct FloatTap {
  using Operand = float;
  using Sums = typename Isa::Floats;
  using Pair = std::array<Sums, 2>;
  static constexpr std::int64_t kRows = 6;

  static Pair weights(const float* from) {
    return {load<Sums>(from), load<Sums>(from + Isa::kLanes)};
  }
  static void add_product(Pair& sums, const float* x, const Pair& w) {
    sums[0] = Isa::multiply_add(load<Sums>(x), w[0], sums[0]);
    sums[1] = Isa::multiply_add(load<Sums>(x + Isa::kLanes), w[1], sums[1]);
  }
  static Pair in_order(const Pair& sums) { return sums; }
};

template <class Tap, std::size_t kRows>
[[gnu::always_inline]] inline void depthwise_tile(const Product& product, std::int64_t first_row,
                                                  std::int64_t column) {
  using Operand = typename Tap::Operand;
  using Sums = typename Tap::Sums;
  std::array<std::array<Sums, 2>, kRows> tile;
  std::array<const std::byte*, kRows> rows;
#pragma GCC unroll 8
  for (std::size_t row = 0; row < kRows; ++row) {
    tile[row] = {Sums{}, Sums{}};
    rows[row] = product.x + product.starts[first_row + row] + (column * sizeof(Operand));
  }
  const auto* weights = reinterpret_cast<const Operand*>(product.weights) + column;
  const auto at = [&](std::size_t row, std::int64_t tap) {
    return reinterpret_cast<const Operand*>(rows[row] + product.segments[tap]);
  };
  std::int64_t tap = 0;
  do {
    const Operand* own = weights + (tap * kStrip);
    if constexpr (requires { Tap::weights(own, own); }) {
      const auto w = Tap::weights(own, own + kStrip);
      const std::int64_t next = at_most(tap + 1, product.segment_count - 1);
#pragma GCC unroll 8
      for (std::size_t row = 0; row < kRows; ++row)
        Tap::add_product(tile[row], at(row, tap), at(row, next), w);
      ++tap;
    } else {
      const auto w = Tap::weights(own);
#pragma GCC unroll 8
      for (std::size_t row = 0; row < kRows; ++row) Tap::add_product(tile[row], at(row, tap), w);
    }
  } while (++tap < product.segment_count);
#pragma GCC unroll 8
  for (std::size_t row = 0; row < kRows; ++row) {
    std::array<Sums, 2> sums = Tap::in_order(tile[row]);
    if constexpr (!std::is_same_v<Operand, float>) {
      sums[0] += load<Sums>(product.bias + column);
      sums[1] += load<Sums>(product.bias + column + (sizeof(Sums) / 4));
    }
    std::byte* to = product.sums + ((first_row + row) * product.sums_stride) + (column * 4);
    store(to, sums[0]);
    store(to + sizeof(Sums), sums[1]);
  }
}

template <class Tap>
void depthwise(const Product& given) {
  constexpr std::int64_t kRows = Tap::kRows;
  constexpr std::int64_t kWidth = 2 * sizeof(typename Tap::Sums) / 4;
  static_assert(kWidth * sizeof(typename Tap::Operand) <= kSlack);
  const Product product = given;
  std::int64_t row = 0;
  for (; row + kRows <= product.rows; row += kRows) {
    for (std::int64_t column = 0; column < product.columns; column += kWidth) {
      depthwise_tile<Tap, kRows>(product, row, column);
    }
  }
  for (; row < product.rows; ++row) {
    for (std::int64_t column = 0; column < product.columns; column += kWidth) {
      depthwise_tile<Tap, 1>(product, row, column);
    }
  }
}

}  // namespace opfit::kernels::generic
