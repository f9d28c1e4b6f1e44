#include "kernels/layers/transpose.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "kernels/layers/memory.h"

namespace opfit::kernels {
namespace {

// Every CPU that opfit runs on has vectors of 16 bytes, so these need no kernel set.
template <class T>
class Transposer {
 public:
  Transposer(const T* x, T* y, std::int64_t rows, std::int64_t columns)
      : x_(x), y_(y), rows_(rows), columns_(columns) {}

  void run(Interval rows, Interval columns) const {
    const Interval tiled_rows{rows.first, rows.end - (rows.size() % kSide)};
    const Interval tiled_columns{columns.first, columns.end - (columns.size() % kSide)};
    for (std::int64_t row = rows.first; row < tiled_rows.end; row += kSide) {
      for (std::int64_t column = columns.first; column < tiled_columns.end; column += kSide) {
        move_tile(row, column, std::make_index_sequence<kSide>());
      }
    }
    for (std::int64_t row = tiled_rows.end; row < rows.end; ++row) {
      move_line(x_ + (row * columns_), 1, y_ + row, rows_, columns);
    }
    for (std::int64_t column = tiled_columns.end; column < columns.end; ++column) {
      move_line(x_ + column, columns_, y_ + (column * rows_), 1, tiled_rows);
    }
  }

 private:
  static constexpr std::int64_t kSide = 16 / sizeof(T);
  using Vector [[gnu::vector_size(16)]] = T;

  static void move_line(const T* from, std::int64_t from_step, T* to, std::int64_t to_step,
                        Interval indices) {
#pragma GCC unroll 4
    for (std::int64_t index = indices.first; index < indices.end; ++index) {
      to[index * to_step] = from[index * from_step];
    }
  }

  // Interleaving the upper half of the lines with the lower, log2(kSide) times, transposes them.
  template <std::size_t... kLane>
  void move_tile(std::int64_t row, std::int64_t column, std::index_sequence<kLane...>) const {
    constexpr std::size_t kHalf = kSide / 2;
    Vector lines[kSide];  // NOLINT(modernize-avoid-c-arrays): a template argument loses its size
    (std::memcpy(&lines[kLane], x_ + ((row + kLane) * columns_) + column, 16), ...);
#pragma GCC unroll 4
    for (std::int64_t done = 1; done < kSide; done *= 2) {
      const Vector before[]{lines[kLane]...};  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 8
      for (std::size_t line = 0; line < kHalf; ++line) {
        const Vector a = before[line];
        const Vector b = before[line + kHalf];
        lines[2 * line] = __builtin_shufflevector(a, b, (kLane / 2) + (kLane % 2 * kSide)...);
        lines[(2 * line) + 1] =
            __builtin_shufflevector(a, b, kHalf + (kLane / 2) + (kLane % 2 * kSide)...);
      }
    }
    (std::memcpy(y_ + ((column + kLane) * rows_) + row, &lines[kLane], 16), ...);
  }

  const T* x_;
  T* y_;
  std::int64_t rows_;
  std::int64_t columns_;
};

template <class T>
void transpose_as(const Machine& machine, const Matrices& x, std::byte* y) {
  // Blocks of about this many elements stay in the cache, however narrow the matrix is.
  constexpr std::int64_t kSide = 64;
  const std::int64_t height = kSide * (kSide / std::min(x.columns, kSide));
  const std::int64_t width = kSide * (kSide / std::min(x.rows, kSide));
  const std::int64_t down = ceiling(x.rows, height);
  const std::int64_t across = ceiling(x.columns, width);
  const std::int64_t size = x.rows * x.columns;
  machine.for_work(x.count * size).for_each(x.count * down * across, [&](std::int64_t block) {
    const std::int64_t first = block / (down * across) * size;
    Transposer(reinterpret_cast<const T*>(x.data) + first, reinterpret_cast<T*>(y) + first, x.rows,
               x.columns)
        .run(part_of(x.rows, height, down, block / across % down),
             part_of(x.columns, width, across, block % across));
  });
}

}  // namespace

void transpose(const Machine& machine, const Matrices& x, std::byte* y) {
  if (x.count == 0 || x.rows == 0 || x.columns == 0) return;
  const auto run = x.element_bytes == 1   ? transpose_as<std::uint8_t>
                   : x.element_bytes == 2 ? transpose_as<std::uint16_t>
                   : x.element_bytes == 4 ? transpose_as<std::uint32_t>
                                          : transpose_as<std::uint64_t>;
  run(machine, x, y);
}

}  // namespace opfit::kernels
