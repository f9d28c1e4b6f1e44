// Operators that read or change a shape and leave the elements where they are.
#include <algorithm>

#include "core/ops/cast.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

Tensor shape(const Call& call) {
  const Tensor& x = call.input(0);
  const auto bound = [&](std::string_view name, std::int64_t otherwise) {
    const std::int64_t axis = call.node.integer(name, otherwise);
    return std::clamp<std::int64_t>(axis < 0 ? axis + x.rank() : axis, 0, x.rank());
  };
  const std::int64_t begin = bound("start", 0);
  const std::int64_t end = std::max(begin, bound("end", x.rank()));
  return Tensor::of<std::int64_t>({end - begin}, extents(x.shape(), begin, end));
}

Tensor size(const Call& call) { return scalar(call.input(0).size()); }

Tensor reshape(const Call& call) {
  const Tensor& x = call.input(0);
  Shape shape = call.required_list("shape", 1);
  if (call.node.integer("allowzero", 0) == 0) {
    for (std::int64_t axis = 0; axis < std::ssize(shape); ++axis) {
      if (shape[axis] == 0) shape[axis] = x.shape()[checked_axis(axis, x.rank())];
    }
  }
  if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
    *open = 1;
    const std::int64_t others = element_count(shape).value_or(0);
    *open = others > 0 && x.size() % others == 0 ? x.size() / others : -1;
  }
  return x.reshaped(shape);
}

Tensor flatten(const Call& call) {
  const Tensor& x = call.input(0);
  const std::int64_t axis = call.node.integer("axis", 1) == x.rank() ? x.rank() : call.axis(1);
  return x.reshaped({volume(x.shape(), 0, axis), volume(x.shape(), axis, x.rank())});
}

Tensor squeeze(const Call& call) {
  constexpr std::int64_t kDropped = -1;
  const Tensor& x = call.input(0);
  const Integers axes = checked_axes(call.list("axes", 1).value_or(Integers{}), x.rank());
  Shape shape = x.shape();
  for (const std::int64_t axis : axes) {
    if (shape[axis] != 1) fail("cannot squeeze axis {} of {}", axis, listed(x.shape()));
    shape[axis] = kDropped;
  }
  std::erase(shape, axes.empty() ? 1 : kDropped);
  return x.reshaped(shape);
}

Tensor unsqueeze(const Call& call) {
  const Tensor& x = call.input(0);
  Integers axes = call.required_list("axes", 1);
  axes = checked_axes(axes, x.rank() + std::ssize(axes));
  std::ranges::sort(axes);
  Shape shape = x.shape();
  for (const std::int64_t axis : axes) shape.insert(shape.begin() + axis, 1);
  return x.reshaped(shape);
}

}  // namespace

void add_shape_operators(Table& table) {
  table.add("Shape", shape);
  table.add("Size", size);
  table.add("Reshape", reshape);
  table.add("Flatten", flatten);
  table.add("Squeeze", squeeze);
  table.add("Unsqueeze", unsqueeze);
}

}  // namespace opfit::ops
