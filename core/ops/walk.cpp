#include "core/ops/walk.h"

#include <algorithm>
#include <cassert>

#include "core/ops/call.h"

namespace opfit::ops {

Strides dense_strides(const Shape& shape) {
  Strides strides(shape.size(), 1);
  for (std::int64_t axis = std::ssize(shape) - 1; axis > 0; --axis) {
    strides[axis - 1] = checked_product(strides[axis], shape[axis]);
  }
  return strides;
}

Shape broadcast_shape(const Shape& first, const Shape& second) {
  const bool first_is_longer = first.size() >= second.size();
  Shape result = first_is_longer ? first : second;
  const Shape& shorter = first_is_longer ? second : first;
  auto extent = result.end() - std::ssize(shorter);
  for (const std::int64_t other : shorter) {
    if (*extent == 1) *extent = other;
    if (other != 1 && other != *extent) {
      fail("the shapes {} and {} do not broadcast", listed(first), listed(second));
    }
    ++extent;
  }
  return result;
}

Strides broadcast_strides(const Shape& from, const Shape& to) {
  if (broadcast_shape(from, to) != to) {
    fail("the shape {} does not broadcast to {}", listed(from), listed(to));
  }
  Strides strides = dense_strides(from);
  for (std::size_t axis = 0; axis < from.size(); ++axis) {
    if (from[axis] == 1) strides[axis] = 0;
  }
  return joined(Strides(to.size() - from.size(), 0), strides);
}

Walk::Walk(const Shape& shape, std::initializer_list<Strides> operands)
    : size_(volume(shape, 0, std::ssize(shape))) {
  assert(operands.size() <= kMostOperands);
  if (size_ == 0) return;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    Axis inner{.extent = shape[axis]};
    std::size_t operand = 0;
    for (const Strides& strides : operands) inner.strides[operand++] = strides[axis];
    add_inner_axis(inner);
  }
}

void Walk::add_inner_axis(const Axis& inner) {
  const bool continues_run = std::ranges::equal(
      run_.strides, inner.strides,
      [&](std::int64_t outer, std::int64_t stride) { return outer == stride * inner.extent; });
  if (continues_run || run_.extent == 1) {
    run_ = {.extent = run_.extent * inner.extent, .strides = inner.strides};
  } else {
    outer_.push_back(run_);
    run_ = inner;
  }
}

bool Walk::next() {
  if (started_) advance();
  started_ = true;
  return begin_ < size_;
}

void Walk::advance() {
  begin_ += run_.extent;
  for (std::size_t index = outer_.size(); index-- > 0;) {
    Axis& axis = outer_[index];
    const bool wraps = axis.position + 1 == axis.extent;
    const std::int64_t move = wraps ? -axis.position : 1;
    axis.position += move;
    for (std::size_t operand = 0; operand < kMostOperands; ++operand) {
      offsets_[operand] += move * axis.strides[operand];
    }
    if (!wraps) return;
  }
}

}  // namespace opfit::ops
