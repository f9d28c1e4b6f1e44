// The reference pools. Each takes `planes` dense inputs, one after another.
#pragma once

#include <cstdint>

#include "core/kernels/geometry.h"

namespace opfit::kernels {

// Cells outside the input never win. Unless it is null, `winners` gets the row-major index of each
// first maximum within its plane; -1 for a window that misses the input, whose result is the
// lowest value. T is float, double, int8 or uint8.
template <class T>
void max_pool(const Geometry& geometry, std::int64_t planes, const T* x, T* y,
              std::int64_t* winners);

// Which cells of a window count towards its mean.
enum class Divisor : std::uint8_t {
  kInput,
  kPaddedInput,
  kWholeWindow,  // even where it overhangs the padding
};

// The coordinates first, first + dilation, ... that are below end.
struct Span {
  std::int64_t first;
  std::int64_t end;
};

// The part of one output's window that lies in [low, high).
Span clipped(const WindowAxis& axis, std::int64_t output, std::int64_t low, std::int64_t high);
std::int64_t cells_along(const WindowAxis& axis, std::int64_t output, Divisor divisor);

// A window with no cell that counts gives 0. T is float or double.
template <class T>
void average_pool(const Geometry& geometry, std::int64_t planes, Divisor divisor, const T* x, T* y);

}  // namespace opfit::kernels
