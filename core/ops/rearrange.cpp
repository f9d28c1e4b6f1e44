#include "core/ops/rearrange.h"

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

// For kPart to 2 * kPart bytes: two moves, which may overlap, in place of a call.
template <std::size_t kPart>
struct CopyEnds {
  void operator()(std::byte* to, const std::byte* from, std::size_t bytes) const {
    std::memcpy(to, from, kPart);
    std::memcpy(to + bytes - kPart, from + bytes - kPart, kPart);
  }
};

// Gives `visitor` the quickest memcpy for that many bytes.
template <class Visitor>
void visit_copier(std::size_t bytes, Visitor visitor) {
  using std::byte;
  if (bytes == 1) return visitor([](byte* to, const byte* from, std::size_t) { *to = *from; });
  if (bytes == 4) {
    return visitor([](byte* to, const byte* from, std::size_t) { std::memcpy(to, from, 4); });
  }
  if (bytes == 0 || bytes > 32) {
    return visitor([](byte* to, const byte* from, std::size_t all) { std::memcpy(to, from, all); });
  }
  if (bytes < 4) return visitor(CopyEnds<2>{});
  if (bytes < 8) return visitor(CopyEnds<4>{});
  if (bytes < 16) return visitor(CopyEnds<8>{});
  visitor(CopyEnds<16>{});
}

// Indices that follow each other, or one that is kOutside.
struct Run {
  std::int64_t first;
  std::int64_t count;
};

std::vector<Run> runs_of(const Integers& indices) {
  std::vector<Run> runs;
  for (const std::int64_t index : indices) {
    if (!runs.empty() && runs.back().first != kOutside &&
        runs.back().first + runs.back().count == index) {
      ++runs.back().count;
    } else {
      runs.push_back({.first = index, .count = 1});
    }
  }
  return runs;
}

// The slices of one row of a tensor, and the one that stands for all outside it.
struct Slices {
  const std::byte* row;
  const std::byte* outside;
  std::size_t bytes;

  const std::byte* at(std::int64_t index) const {
    return index == kOutside ? outside : row + (index * bytes);
  }
};

void take_runs(Slices from, const std::vector<Run>& runs, std::byte* to) {
  for (const Run& run : runs) {
    copy_bytes(to, from.at(run.first), run.count * from.bytes);
    to += run.count * from.bytes;
  }
}

void take_each(Slices from, std::span<const std::int64_t> indices, std::byte* to) {
  visit_copier(from.bytes, [&](auto copy) {
    const Slices slices = from;  // a local, which writing bytes cannot change
    std::byte* next = to;
    for (const std::int64_t index : indices) {
      copy(next, slices.at(index), slices.bytes);
      next += slices.bytes;
    }
  });
}

}  // namespace

void copy_rows(std::byte* to, std::int64_t to_stride, const std::byte* from,
               std::int64_t from_stride, std::int64_t rows, std::size_t bytes) {
  visit_copier(bytes, [=](auto copy) {
    for (std::int64_t row = 0; row < rows; ++row) {
      copy(to + (row * to_stride), from + (row * from_stride), bytes);
    }
  });
}

Tensor copy_of(const Tensor& x) { return strided_copy(x, x.shape(), dense_strides(x.shape())); }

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

std::vector<Tensor> split_up(const Tensor& x, std::int64_t axis, const Integers& sizes) {
  std::vector<Tensor> parts;
  std::int64_t begin = 0;
  for (const std::int64_t size : sizes) {
    parts.push_back(sliced(x, axis, begin, size));
    begin += size;
  }
  return parts;
}

Tensor concatenated(std::span<const Tensor> parts, std::int64_t axis) {
  Tensor y = unfilled(parts.front().type(), concatenated_shape(parts, axis));
  if (y.size() == 0) return y;
  const std::int64_t rows = volume(y.shape(), 0, axis);
  std::byte* to = y.mutable_bytes().data();
  const std::size_t row_bytes = y.bytes().size() / rows;
  for (const Tensor& part : parts) {
    const std::size_t part_bytes = part.bytes().size() / rows;
    copy_rows(to, row_bytes, part.bytes().data(), part_bytes, rows, part_bytes);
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
  Tensor y = unfilled(x.type(), with_extent(x.shape(), axis, std::ssize(indices)));
  if (y.size() == 0) return y;
  const Shape slice = extents(x.shape(), axis + 1, x.rank());
  Tensor outside;
  if (std::ranges::count(indices, kOutside) != 0) {
    outside = fill == nullptr ? Tensor(x.type(), slice) : expanded(*fill, slice);
  }
  const std::vector<Run> runs = runs_of(indices);
  const bool has_long_runs = 8 * runs.size() < indices.size();
  Slices from{x.bytes().data(), outside.bytes().data(), slice_bytes(x, axis)};
  std::byte* to = y.mutable_bytes().data();
  for (std::int64_t rows = volume(x.shape(), 0, axis); rows > 0; --rows) {
    has_long_runs ? take_runs(from, runs, to) : take_each(from, indices, to);
    from.row += x.shape()[axis] * from.bytes;
    to += indices.size() * from.bytes;
  }
  return y;
}

std::int64_t padding_source(std::string_view mode, std::int64_t position, std::int64_t extent) {
  if (mode == "constant") return kOutside;
  if (extent == 0) fail("an empty axis cannot be padded in {} mode", mode);
  if (mode == "edge" || extent == 1) return position < 0 ? 0 : extent - 1;
  const std::int64_t period = mode == "wrap" ? extent : 2 * (extent - 1);
  const std::int64_t phase = ((position % period) + period) % period;
  return phase < extent ? phase : period - phase;
}

}  // namespace opfit::ops
