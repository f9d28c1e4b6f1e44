// Moving elements about, by their width alone. Axes count from the front and are already checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "core/base/tensor.h"
#include "core/ops/call.h"
#include "core/ops/walk.h"

namespace opfit::ops {

// memcpy, but without a call for a single element.
inline void copy_bytes(std::byte* to, const std::byte* from, std::size_t count) {
  if (count == 1) {
    *to = *from;
  } else if (count == 4) {
    std::memcpy(to, from, 4);
  } else {
    std::memcpy(to, from, count);
  }
}

// `rows` runs of `bytes` each, which start a stride apart.
void copy_rows(std::byte* to, std::int64_t to_stride, const std::byte* from,
               std::int64_t from_stride, std::int64_t rows, std::size_t bytes);

// As visit_type, with the unsigned integer that is as wide as an element of `x`.
template <class Visitor>
void visit_width(const Tensor& x, Visitor visitor) {
  if (x.element_bytes() == 1) return visitor(std::type_identity<std::uint8_t>{});
  if (x.element_bytes() == 2) return visitor(std::type_identity<std::uint16_t>{});
  if (x.element_bytes() == 4) return visitor(std::type_identity<std::uint32_t>{});
  if (x.element_bytes() != 8) throw_not_computable(x.type());
  visitor(std::type_identity<std::uint64_t>{});
}

Tensor copy_of(const Tensor& x);
// A dense copy of the view of `x` that starts at element `first`. The view must lie inside `x`.
Tensor strided_copy(const Tensor& x, const Shape& shape, const Strides& strides,
                    std::int64_t first = 0);
// Throws unless `x` broadcasts to `shape`.
Tensor expanded(const Tensor& x, const Shape& shape);
Tensor transposed(const Tensor& x, const Integers& order);
// Keeps the other axes in their order.
Tensor with_axis_moved(const Tensor& x, std::int64_t from, std::int64_t to);
Tensor sliced(const Tensor& x, std::int64_t axis, std::int64_t begin, std::int64_t count);
// `sizes` add up to the extent of `axis`.
std::vector<Tensor> split_up(const Tensor& x, std::int64_t axis, const Integers& sizes);
// Throws unless the parts have one type and differ on `axis` alone. There is at least one.
Tensor concatenated(std::span<const Tensor> parts, std::int64_t axis);
// The parts along a new axis. Throws unless they have one type and shape. There is at least one.
Tensor stacked(std::span<const Tensor> parts, std::int64_t axis);

// Stands for a position outside a tensor.
inline constexpr std::int64_t kOutside = -1;

// Where Pad takes the value from for a position before or after `extent` elements.
std::int64_t padding_source(std::string_view mode, std::int64_t position, std::int64_t extent);
// The slices of `x` at `indices` along `axis`. Those at kOutside hold the scalar `fill`, which has
// the type of `x`; zero if it is null.
Tensor taken(const Tensor& x, std::int64_t axis, const Integers& indices,
             const Tensor* fill = nullptr);

}  // namespace opfit::ops
