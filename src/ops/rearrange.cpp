#include "ops/rearrange.h"

#include <algorithm>
#include <vector>

namespace opfit::ops {
namespace {

Shape with_extent(Shape shape, std::int64_t axis, std::int64_t extent) {
  shape[axis] = extent;
  return shape;
}

// The bytes of one position along `axis`.
std::size_t slice_bytes(const Tensor& x, std::int64_t axis) {
  return volume(x.shape(), axis + 1, x.rank()) * x.element_bytes();
}

Shape concatenated_shape(std::span<const Tensor> parts, std::int64_t axis) {
  const Tensor& first = parts.front();
  const Shape common = with_extent(first.shape(), axis, 0);
  std::int64_t total = 0;
  for (const Tensor& part : parts) {
    require_same_type(first, part);
    if (part.rank() != first.rank() || with_extent(part.shape(), axis, 0) != common) {
      fail("cannot join {} and {} along axis {}", listed(first.shape()), listed(part.shape()),
           axis);
    }
    total += part.shape()[axis];
  }
  return with_extent(common, axis, total);
}

}  // namespace

Tensor copy_of(const Tensor& x) { return strided_copy(x, x.shape(), dense_strides(x.shape())); }

Tensor strided_copy(const Tensor& x, const Shape& shape, const Strides& strides,
                    std::int64_t first) {
  Tensor y(x.type(), shape);
  const auto width = static_cast<std::int64_t>(x.element_bytes());
  const std::byte* from = x.bytes().data();
  std::byte* to = y.mutable_bytes().data();
  for (Walk walk(shape, {strides}); walk.next();) {
    const std::int64_t at_once = walk.step(0) == 1 ? walk.length() : 1;
    for (std::int64_t i = 0; i < walk.length(); i += at_once, to += at_once * width) {
      copy_bytes(to, from + ((first + walk.at(0, i)) * width), at_once * width);
    }
  }
  return y;
}

Tensor expanded(const Tensor& x, const Shape& shape) {
  if (x.shape() == shape) return x;
  return strided_copy(x, shape, broadcast_strides(x.shape(), shape));
}

Tensor transposed(const Tensor& x, const Integers& order) {
  if (std::ranges::is_sorted(order)) return x;
  const Strides dense = dense_strides(x.shape());
  Shape shape;
  Strides strides;
  for (const std::int64_t axis : order) {
    shape.push_back(x.shape()[axis]);
    strides.push_back(dense[axis]);
  }
  return strided_copy(x, shape, strides);
}

Tensor with_axis_moved(const Tensor& x, std::int64_t from, std::int64_t to) {
  Integers order = first_integers(x.rank());
  order.erase(order.begin() + from);
  order.insert(order.begin() + to, from);
  return transposed(x, order);
}

Tensor sliced(const Tensor& x, std::int64_t axis, std::int64_t begin, std::int64_t count) {
  const Strides strides = dense_strides(x.shape());
  return strided_copy(x, with_extent(x.shape(), axis, count), strides, begin * strides[axis]);
}

Tensor concatenated(std::span<const Tensor> parts, std::int64_t axis) {
  Tensor y(parts.front().type(), concatenated_shape(parts, axis));
  if (y.size() == 0) return y;
  const std::int64_t rows = volume(y.shape(), 0, axis);
  std::byte* to = y.mutable_bytes().data();
  const std::size_t row_bytes = y.bytes().size() / rows;
  for (const Tensor& part : parts) {
    const std::size_t part_bytes = part.bytes().size() / rows;
    const std::byte* from = part.bytes().data();
    for (std::int64_t row = 0; row < rows; ++row) {
      copy_bytes(to + (row * row_bytes), from + (row * part_bytes), part_bytes);
    }
    to += part_bytes;
  }
  return y;
}

Tensor stacked(std::span<const Tensor> parts, std::int64_t axis) {
  Shape shape = parts.front().shape();
  shape.insert(shape.begin() + axis, 1);
  std::vector<Tensor> slices;
  slices.reserve(parts.size());
  for (const Tensor& part : parts) {
    require_shape(part, parts.front().shape(), "each step's result");
    slices.push_back(part.reshaped(shape));
  }
  return concatenated(slices, axis);
}

Tensor taken(const Tensor& x, std::int64_t axis, const Integers& indices, const Tensor* fill) {
  Tensor y(x.type(), with_extent(x.shape(), axis, std::ssize(indices)));
  if (y.size() == 0) return y;
  const Shape slice = extents(x.shape(), axis + 1, x.rank());
  const Tensor outside = fill == nullptr ? Tensor(x.type(), slice) : expanded(*fill, slice);
  const std::size_t bytes = slice_bytes(x, axis);
  const std::byte* from = x.bytes().data();
  const std::byte* filling = outside.bytes().data();
  std::byte* to = y.mutable_bytes().data();
  for (std::int64_t rows = volume(x.shape(), 0, axis); rows > 0; --rows) {
    for (const std::int64_t index : indices) {
      copy_bytes(to, index == kOutside ? filling : from + (index * bytes), bytes);
      to += bytes;
    }
    from += x.shape()[axis] * bytes;
  }
  return y;
}

}  // namespace opfit::ops
