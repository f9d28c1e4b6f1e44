#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace opfit::kernels {

// A square of elements that is one vector register wide, on x86 and on Arm alike.
template <class T>
class Square {
 public:
  static constexpr std::int64_t kSide = 16 / sizeof(T);

  // Interleaving the upper half of the rows with the lower, log2(kSide) times, transposes them.
  static void transpose(const T* from, std::int64_t from_stride, T* to, std::int64_t to_stride) {
    Rows rows;
#pragma GCC unroll 16
    for (std::int64_t i = 0; i < kSide; ++i) std::memcpy(&rows[i], from + (i * from_stride), 16);
#pragma GCC unroll 4
    for (std::int64_t round = 1; round < kSide; round *= 2) {
      rows = interleaved(rows, std::make_index_sequence<kSide>{});
    }
#pragma GCC unroll 16
    for (std::int64_t i = 0; i < kSide; ++i) std::memcpy(to + (i * to_stride), &rows[i], 16);
  }

 private:
  using Vector [[gnu::vector_size(16)]] = T;
  struct Row {
    Vector lanes;
  };
  using Rows = std::array<Row, kSide>;

  template <std::size_t kHalf, std::size_t... kLane>
  static Row zipped(Row a, Row b, std::index_sequence<kLane...> /*lanes*/) {
    return {__builtin_shufflevector(a.lanes, b.lanes,
                                    ((kHalf * kSide / 2) + (kLane / 2) + (kLane % 2 * kSide))...)};
  }

  template <std::size_t... kRow>
  [[gnu::always_inline]] static Rows interleaved(const Rows& rows,
                                                 std::index_sequence<kRow...> lanes) {
    return {zipped<kRow % 2>(rows[kRow / 2], rows[(kRow + kSide) / 2], lanes)...};
  }
};

}  // namespace opfit::kernels
