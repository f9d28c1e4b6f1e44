// The inner loop of a product on Arm, which multiplies weights by one lane of a vector of operands.
//
// The Cortex-A53 runs instructions in order, so each load must come well before its use, and a full
// tile leaves two registers for that. g++ 12 finds no such order and spills the sums. So each
// instruction is a volatile asm, which stays where it is written.
#pragma once

#include <array>
#include <utility>

#include "kernels/sets/generic/products.h"

namespace opfit::kernels::arm {

using Register [[gnu::vector_size(16)]] = std::uint8_t;

// Tells the compiler which memory an asm reads.
template <std::size_t kBytes>
[[gnu::always_inline]] inline const auto& bytes_at(const void* from) {
  return *static_cast<const unsigned char(*)[kBytes]>(from);  // NOLINT(modernize-avoid-c-arrays)
}

// The `accumulate` of a Step that has `add_product<kLane>(sums, x, w)`.
template <class Step>
struct ByLane {
  static constexpr std::size_t kRows = 6;

  template <class Sums, class Operand, class Weight, std::size_t kHeight, std::size_t kVectors>
  [[gnu::always_inline]] static void accumulate(generic::Tile<Sums, kHeight, kVectors>& tile,
                                                const std::array<const Operand*, kHeight>& rows,
                                                const Weight* weights, std::int64_t depth) {
    constexpr std::size_t kLanes = sizeof(Register) / sizeof(Operand) / Step::kGroup;
    Pipeline<Weight, kHeight, kVectors, kLanes> pipeline(rows, weights);
    while (pipeline.add_lanes(tile, depth, std::make_index_sequence<kLanes>())) {
    }
  }

 private:
  template <class Weight, std::size_t kHeight, std::size_t kVectors, std::size_t kLanes>
  class Pipeline {
   public:
    using Operand = typename Step::Operand;
    using Tile = generic::Tile<typename Step::Sums, kHeight, kVectors>;

    [[gnu::always_inline]] Pipeline(const std::array<const Operand*, kHeight>& rows,
                                    const Weight* weights)
        : rows_(rows), weights_(weights) {
#pragma GCC unroll 4
      for (std::size_t piece = 0; piece < kRing - 1; ++piece) fetch_weights(piece);
#pragma GCC unroll 8
      for (std::size_t row = 0; row < kHeight; ++row) fetch_operands(row);
#pragma GCC unroll 4
      for (std::size_t piece = 0; piece < kRing / 2; ++piece) widen_weights(piece);
    }

    // Uses up one vector of each row, or returns false at the lane where `depth` runs out.
    template <std::size_t... kLane>
    [[gnu::always_inline]] bool add_lanes(Tile& tile, std::int64_t& depth,
                                          std::index_sequence<kLane...> /*lanes*/) {
      const bool has_more = ((add_lane<kLane>(tile), (depth -= Step::kGroup) > 0) && ...);
      weights_ += kLanes * kVectors * kPiece;
      return has_more;
    }

   private:
    // A piece is the weights that one lane needs for one column of the tile.
    static constexpr std::size_t kPiece = generic::kLanesOf<Step> * Step::kGroup;
    static constexpr std::size_t kPieceBytes = kPiece * sizeof(Weight);
    // Pieces in flight. A low tile has less work to hide a load behind, and registers to spare.
    static constexpr std::size_t kRing = kHeight < kRows ? 4 : 2;
    static_assert(kRing * kPieceBytes <= kSlack);

    template <std::size_t kLane>
    [[gnu::always_inline]] void add_lane(Tile& tile) {
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kVectors; ++v) {
        const std::size_t piece = (kLane * kVectors) + v;
        fetch_weights(piece + kRing - 1);
#pragma GCC unroll 8
        for (std::size_t row = 0; row < kHeight; ++row) {
          if (row == kHeight / 3) widen_weights(piece + (kRing / 2));
          Step::template add_product<kLane>(tile[row][v], x_[row], w_[piece % kRing]);
          if (piece == (kLanes * kVectors) - 1) fetch_operands(row);
        }
      }
    }

    [[gnu::always_inline]] void fetch_operands(std::size_t row) {
      asm volatile("ldr %q0, [%1], 16" : "=w"(x_[row]), "+r"(rows_[row]) : : "memory");
    }

    [[gnu::always_inline]] void fetch_weights(std::size_t piece) {
      const auto& bytes = bytes_at<kPieceBytes>(weights_ + (piece * kPiece));
      if constexpr (kPieceBytes == sizeof(Register)) {
        asm volatile("ldr %q0, %1" : "=w"(w_[piece % kRing]) : "m"(bytes));
      } else {
        asm volatile("ldr %d0, %1" : "=w"(w_[piece % kRing]) : "m"(bytes));
      }
    }

    [[gnu::always_inline]] void widen_weights(std::size_t piece) {
      if constexpr (sizeof(Weight) < sizeof(Operand)) {
        asm volatile("sxtl %0.8h, %0.8b" : "+w"(w_[piece % kRing]));
      }
    }

    std::array<const Operand*, kHeight> rows_;
    const Weight* weights_;
    std::array<Register, kHeight> x_;
    std::array<Register, kRing> w_;
  };
};

}  // namespace opfit::kernels::arm
