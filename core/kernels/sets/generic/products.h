// Dense products, a tile of sums at a time. The sums stay in registers over the whole depth.
//
// A `Step` says how: the types Operand and Sums, the tile's size kRows by kVectors, Packing::group
// as kGroup, and `accumulate`, which adds one segment to a tile. It may also have `full_tile`,
// which replaces `product_tile` at that size.
#pragma once

#include <array>
#include <type_traits>

#include "core/kernels/sets/generic/vectors.h"
#include "core/kernels/sets/kernel_set.h"

namespace opfit::kernels::generic {

template <class Sums, std::size_t kRows, std::size_t kVectors>
using Tile = std::array<std::array<Sums, kVectors>, kRows>;

template <class Step>
inline constexpr std::int64_t kLanesOf = sizeof(typename Step::Sums) / 4;

template <class Step>
inline constexpr Packing kPackingOf{
    .lanes = kLanesOf<Step>, .panel = kLanesOf<Step> * Step::kVectors, .group = Step::kGroup};

// The `accumulate` of a Step that spreads one group of operands over a vector at a time.
template <class Step>
struct ByBroadcast {
  template <class Sums, class Operand, class Weight, std::size_t kRows, std::size_t kVectors>
  [[gnu::always_inline]] static void accumulate(Tile<Sums, kRows, kVectors>& tile,
                                                const std::array<const Operand*, kRows>& rows,
                                                const Weight* weights, std::int64_t depth) {
    constexpr std::int64_t kVector = kLanesOf<Step> * Step::kGroup;
    std::int64_t k = 0;
    do {
      std::array<decltype(Step::weights(weights)), kVectors> w;
#pragma GCC unroll 8
      for (std::size_t v = 0; v < kVectors; ++v) w[v] = Step::weights(weights + (v * kVector));
#pragma GCC unroll 8
      for (std::size_t row = 0; row < kRows; ++row) {
        const auto x = Step::broadcast(rows[row] + k);
#pragma GCC unroll 8
        for (std::size_t v = 0; v < kVectors; ++v) {
          tile[row][v] = Step::add_product(tile[row][v], x, w[v]);
        }
      }
      weights += kVectors * kVector;
      k += Step::kGroup;
    } while (k < depth);
  }
};

[[gnu::always_inline]] inline void fetch(Lookahead& ahead) {
  const std::byte* end = ahead.next + at_most(ahead.lines * kCacheLine, ahead.end - ahead.next);
  for (const std::byte* line = ahead.next; line < end; line += kCacheLine)
    __builtin_prefetch(line, 0, 2);
  ahead.next = end;
}

template <class Step, class Weight, std::size_t kRows, std::size_t kVectors>
[[gnu::always_inline]] inline void product_tile(const Product& product, const std::int64_t* starts,
                                                const Weight* weights, std::byte* sums) {
  using Operand = typename Step::Operand;
  using Sums = typename Step::Sums;
  Tile<Sums, kRows, kVectors> tile;
#pragma GCC unroll 32
  for (std::size_t i = 0; i < kRows * kVectors; ++i) {
    const std::int32_t* bias = product.bias + (i % kVectors * kLanesOf<Step>);
    tile[i / kVectors][i % kVectors] = std::is_same_v<Operand, float> ? Sums{} : load<Sums>(bias);
  }
  std::int64_t segment = 0;
  do {
    if (product.lookahead != nullptr) fetch(*product.lookahead);
    const std::byte* x = product.x + product.segments[segment];
    std::array<const Operand*, kRows> rows;
#pragma GCC unroll 8
    for (std::size_t row = 0; row < kRows; ++row) {
      rows[row] = reinterpret_cast<const Operand*>(x + starts[row]);
    }
    Step::accumulate(tile, rows, weights, product.depth);
    weights += product.depth * kVectors * kLanesOf<Step>;
  } while (++segment < product.segment_count);
#pragma GCC unroll 32
  for (std::size_t i = 0; i < kRows * kVectors; ++i) {
    store(sums + (i / kVectors * product.sums_stride) + (i % kVectors * sizeof(Sums)),
          tile[i / kVectors][i % kVectors]);
  }
}

// One panel's rows from `row` on, in tiles of kRows and then a lower one.
template <class Step, class Weight, std::size_t kRows, std::size_t kVectors>
[[gnu::noinline]] void product_rows(const Product& given, std::int64_t row, std::int64_t column) {
  Product product = given;
  product.bias += column;
  const Weight* weights = reinterpret_cast<const Weight*>(product.weights) +
                          (column * product.segment_count * product.depth);
  std::byte* sums = product.sums + (column * 4);
  for (; row + std::int64_t{kRows} <= product.rows; row += kRows) {
    std::byte* to = sums + (row * product.sums_stride);
    if constexpr (kRows == Step::kRows && kVectors == Step::kVectors &&
                  requires { Step::full_tile; }) {
      Step::full_tile(product, product.starts + row, weights, to);
    } else {
      product_tile<Step, Weight, kRows, kVectors>(product, product.starts + row, weights, to);
    }
  }
  if constexpr (kRows > 1) {
    if (row < product.rows) {
      product_rows<Step, Weight, kRows - 1, kVectors>(given, row, column);
    }
  }
}

// The columns from `column` on, in panels of kVectors and then a narrower one.
template <class Step, class Weight, std::size_t kVectors>
void product_panels(const Product& product, std::int64_t column) {
  constexpr std::int64_t kWidth = kVectors * kLanesOf<Step>;
  for (; product.columns - column > kWidth - kLanesOf<Step>; column += kWidth) {
    product_rows<Step, Weight, Step::kRows, kVectors>(product, 0, column);
  }
  if constexpr (kVectors > 1) product_panels<Step, Weight, kVectors - 1>(product, column);
}

template <class Step, class Weight>
void product(const Product& product) {
  static_assert(kStrip % kPackingOf<Step>.panel == 0);
  product_panels<Step, Weight, Step::kVectors>(product, 0);
}

template <class Isa>
void subtract_products(const std::int32_t* totals, std::int64_t rows,
                       const std::int32_t* zero_points, std::int64_t columns, std::int32_t* sums) {
  using Ints = typename Isa::Ints;
  for (std::int64_t row = 0; row < rows; ++row, sums += kStrip) {
    const auto total = all<Ints>(totals[row]);
    for (std::int64_t column = 0; column < columns; column += Isa::kLanes) {
      store(sums + column, load<Ints>(sums + column) - (total * load<Ints>(zero_points + column)));
    }
  }
}

}  // namespace opfit::kernels::generic
