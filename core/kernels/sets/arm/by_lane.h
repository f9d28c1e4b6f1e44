// The inner loop of a product on Arm, which multiplies weights by one lane of a vector of operands.
//
// The Cortex-A53 runs instructions in order, so each load must come well before its use, and a full
// tile leaves two registers for that. g++ 12 finds no such order and spills the sums. So each
// multiplication is a volatile asm, and each load is pinned between them.
#pragma once

#include <arm_neon.h>

#include <array>
#include <tuple>
#include <utility>

#include "core/kernels/sets/generic/products.h"

namespace opfit::kernels::arm {

using Register = int8x16_t;

// The compiler must compute it here, and no later.
template <class Value>
[[gnu::always_inline]] inline Value pinned(Value value) {
  asm volatile("" : "+w"(value));
  return value;
}

// Adds one segment to a tile, with a Step's `add_product<kLane>(sums, x, w)`.
template <class Step, class Weight, std::size_t kRows, std::size_t kVectors>
class Pipeline {
 public:
  using Operand = typename Step::Operand;
  using Tile = generic::Tile<typename Step::Sums, kRows, kVectors>;

  [[gnu::always_inline]] explicit Pipeline(const Weight* weights) : weights_(weights) {
#pragma GCC unroll 4
    for (std::size_t piece = 0; piece < kRing - 1; ++piece) load_weights(piece);
#pragma GCC unroll 4
    for (std::size_t piece = 0; piece < kRing / 2; ++piece) widen_weights(piece);
  }

  [[gnu::always_inline]] void add(Tile& tile, const std::array<const Operand*, kRows>& rows,
                                  std::int64_t depth) {
    std::int64_t k = 0;
    for (; k <= depth - kOperands; k += kOperands) {
      load_operands(rows, k);
      add_lanes(tile, kOperands, std::make_index_sequence<kLanes>());
      // Merged into a load, as the compiler would have it, this addition stalls the A53.
      asm volatile("add %0, %0, %1" : "+r"(weights_) : "I"(kLanes * kVectors * kPieceBytes));
    }
    if (k < depth) {
      load_operands(rows, k);
      add_lanes(tile, depth - k, std::make_index_sequence<kLanes - 1>());
    }
  }

 private:
  static constexpr std::int64_t kOperands = sizeof(Register) / sizeof(Operand);
  static constexpr std::size_t kLanes = kOperands / Step::kGroup;
  // A piece is the weights that one lane needs for one column of the tile.
  static constexpr std::size_t kPiece = generic::kLanesOf<Step> * Step::kGroup;
  static constexpr std::size_t kPieceBytes = kPiece * sizeof(Weight);
  static constexpr bool kWidens = sizeof(Weight) < sizeof(Operand);
  // Pieces in flight. A low tile has less work to hide a load behind, and registers to spare.
  static constexpr std::size_t kRing = kRows < 6 ? 4 : 2;
  static_assert(kRing * kPieceBytes <= kSlack);

  // Those that hold the first `count` operands.
  template <std::size_t... kLane>
  [[gnu::always_inline]] void add_lanes(Tile& tile, std::int64_t count,
                                        std::index_sequence<kLane...> /*lanes*/) {
    std::ignore = ((std::int64_t{kLane} * Step::kGroup < count && add_lane<kLane>(tile)) && ...);
  }

  template <std::size_t kLane>
  [[gnu::always_inline]] bool add_lane(Tile& tile) {
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kVectors; ++v) {
      const std::size_t piece = (kLane * kVectors) + v;
      load_weights(piece + kRing - 1);
#pragma GCC unroll 8
      for (std::size_t row = 0; row < kRows; ++row) {
        if (row == kRows / 3) widen_weights(piece + (kRing / 2));
        Step::template add_product<kLane>(tile[row][v], x_[row], w_[piece % kRing]);
      }
    }
    return true;
  }

  [[gnu::always_inline]] void load_operands(const std::array<const Operand*, kRows>& rows,
                                            std::int64_t k) {
#pragma GCC unroll 8
    for (std::size_t row = 0; row < kRows; ++row) {
      x_[row] = pinned(generic::load<Register>(rows[row] + k));
    }
  }

  [[gnu::always_inline]] void load_weights(std::size_t piece) {
    const Weight* from = weights_ + (piece * kPiece);
    if constexpr (kWidens) {
      narrow_[piece % kRing] = pinned(generic::load<int8x8_t>(from));
    } else {
      w_[piece % kRing] = pinned(generic::load<Register>(from));
    }
  }

  [[gnu::always_inline]] void widen_weights(std::size_t piece) {
    if constexpr (kWidens) {
      asm volatile("sxtl %0.8h, %1.8b" : "=w"(w_[piece % kRing]) : "w"(narrow_[piece % kRing]));
    }
  }

  const Weight* weights_;
  std::array<Register, kRows> x_;
  std::array<int8x8_t, kRing> narrow_;
  std::array<Register, kRing> w_;
};

// The `accumulate` of such a Step.
template <class Step>
struct ByLane {
  template <class Sums, class Operand, class Weight, std::size_t kRows, std::size_t kVectors>
  [[gnu::always_inline]] static void accumulate(generic::Tile<Sums, kRows, kVectors>& tile,
                                                const std::array<const Operand*, kRows>& rows,
                                                const Weight* weights, std::int64_t depth) {
    Pipeline<Step, Weight, kRows, kVectors>(weights).add(tile, rows, depth);
  }
};

}  // namespace opfit::kernels::arm
