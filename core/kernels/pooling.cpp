#include "core/kernels/pooling.h"

#include <algorithm>
#include <limits>

namespace opfit::kernels {
namespace {

// Calls `visit` with the index of each input cell under the window of `output`.
template <class Visit>
void for_each_cell(const Geometry& geometry, const Point& output, Visit visit) {
  const auto& [depth, height, width] = geometry;
  const Span layers = clipped(depth, output[0], 0, depth.input);
  const Span rows = clipped(height, output[1], 0, height.input);
  const Span columns = clipped(width, output[2], 0, width.input);
  for (std::int64_t layer = layers.first; layer < layers.end; layer += depth.dilation) {
    for (std::int64_t row = rows.first; row < rows.end; row += height.dilation) {
      for (std::int64_t column = columns.first; column < columns.end; column += width.dilation) {
        visit((((layer * height.input) + row) * width.input) + column);
      }
    }
  }
}

// Calls `visit` with each output point and the index at which its input plane starts.
template <class Visit>
void for_each_output(const Geometry& geometry, std::int64_t planes, Visit visit) {
  const std::int64_t inputs = count_of(geometry, &WindowAxis::input);
  const std::int64_t outputs = count_of(geometry, &WindowAxis::output);
  for (std::int64_t plane = 0; plane < planes; ++plane) {
    for (std::int64_t index = 0; index < outputs; ++index) {
      visit(point_at(geometry, &WindowAxis::output, index), plane * inputs);
    }
  }
}

}  // namespace

Span clipped(const WindowAxis& axis, std::int64_t output, std::int64_t low, std::int64_t high) {
  const std::int64_t start = (output * axis.stride) - axis.pad_begin;
  const std::int64_t skipped = start < low ? (low - start + axis.dilation - 1) / axis.dilation : 0;
  return {start + (skipped * axis.dilation), std::min(high, start + (axis.kernel * axis.dilation))};
}

std::int64_t cells_along(const WindowAxis& axis, std::int64_t output, Divisor divisor) {
  if (divisor == Divisor::kWholeWindow) return axis.kernel;
  const Span span = divisor == Divisor::kInput
                        ? clipped(axis, output, 0, axis.input)
                        : clipped(axis, output, -axis.pad_begin, axis.input + axis.pad_end);
  return std::max<std::int64_t>(span.end - span.first + axis.dilation - 1, 0) / axis.dilation;
}

template <class T>
void max_pool(const Geometry& geometry, std::int64_t planes, const T* x, T* y,
              std::int64_t* winners) {
  for_each_output(geometry, planes, [&](const Point& output, std::int64_t plane) {
    T best = std::numeric_limits<T>::lowest();
    std::int64_t winner = -1;
    for_each_cell(geometry, output, [&](std::int64_t cell) {
      if (winner < 0 || x[plane + cell] > best) {
        best = x[plane + cell];
        winner = cell;
      }
    });
    *y++ = best;
    if (winners != nullptr) *winners++ = winner;
  });
}

template <class T>
void average_pool(const Geometry& geometry, std::int64_t planes, Divisor divisor, const T* x,
                  T* y) {
  for_each_output(geometry, planes, [&](const Point& output, std::int64_t plane) {
    double sum = 0;
    for_each_cell(geometry, output, [&](std::int64_t cell) { sum += x[plane + cell]; });
    double count = 1;
    for (std::size_t i = 0; i < output.size(); ++i) {
      count *= static_cast<double>(cells_along(geometry[i], output[i], divisor));
    }
    *y++ = static_cast<T>(count == 0 ? 0 : sum / count);
  });
}

template void max_pool(const Geometry&, std::int64_t, const float*, float*, std::int64_t*);
template void max_pool(const Geometry&, std::int64_t, const double*, double*, std::int64_t*);
template void max_pool(const Geometry&, std::int64_t, const std::int8_t*, std::int8_t*,
                       std::int64_t*);
template void max_pool(const Geometry&, std::int64_t, const std::uint8_t*, std::uint8_t*,
                       std::int64_t*);
template void average_pool(const Geometry&, std::int64_t, Divisor, const float*, float*);
template void average_pool(const Geometry&, std::int64_t, Divisor, const double*, double*);

}  // namespace opfit::kernels
