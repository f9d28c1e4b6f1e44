#include "core/ops/call.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <memory>
#include <numeric>
#include <utility>

#include "core/base/error.h"
#include "core/base/text.h"

namespace opfit::ops {

const Tensor& Call::input(std::size_t index) const {
  const Tensor* tensor = optional(index);
  if (tensor == nullptr) fail("input {} is missing", index);
  return *tensor;
}

std::int64_t Call::required_integer(std::string_view attribute) const {
  const auto* value = node.find<std::int64_t>(attribute);
  if (value == nullptr) fail("the integer attribute '{}' is missing", attribute);
  return *value;
}

std::optional<Integers> Call::list(std::string_view attribute, std::size_t index) const {
  if (const auto* values = node.find<Integers>(attribute)) return *values;
  if (const Tensor* tensor = optional(index)) return integers_of(*tensor, attribute);
  return std::nullopt;
}

Integers Call::required_list(std::string_view attribute, std::size_t index) const {
  std::optional<Integers> values = list(attribute, index);
  if (!values) fail("'{}' is missing", attribute);
  return std::move(*values);
}

std::string_view choice(const Node& node, std::string_view attribute,
                        std::initializer_list<std::string_view> choices) {
  const std::string_view chosen = node.text(attribute, *choices.begin());
  if (!is_one_of(chosen, choices))
    fail("{} is '{}', which ONNX does not define", attribute, chosen);
  return chosen;
}

std::int64_t Call::axis(std::int64_t otherwise) const {
  return checked_axis(node.integer("axis", otherwise), input(0).rank());
}

void throw_formatted(fmt::string_view format, fmt::format_args arguments) {
  throw Error::refusal(fmt::vformat(format, arguments));
}

std::string listed(std::span<const std::int64_t> values) {
  return fmt::format("[{}]", fmt::join(values, ", "));
}

void require_same_type(const Tensor& first, const Tensor& second) {
  if (first.type() != second.type()) {
    fail("the operands are {} and {}, but must have one type", name_of(first.type()),
         name_of(second.type()));
  }
}

void require_float(const Tensor& tensor) {
  if (!is_float(tensor.type())) fail("an operand is {}, not a float", name_of(tensor.type()));
}

void require_type(const Tensor& tensor, DType type, std::string_view role) {
  if (tensor.type() != type) {
    fail("{} must be {}, not {}", role, name_of(type), name_of(tensor.type()));
  }
}

void require_rank(const Tensor& tensor, std::int64_t rank, std::string_view role) {
  if (tensor.rank() != rank) fail("{} must have rank {}, not {}", role, rank, tensor.rank());
}

void require_rank_from(const Tensor& tensor, std::int64_t least, std::string_view role) {
  if (tensor.rank() < least) {
    fail("{} must have rank {} or more, not {}", role, least, tensor.rank());
  }
}

void require_shape(const Tensor& tensor, const Shape& shape, std::string_view role) {
  if (tensor.shape() != shape) {
    fail("{} must have the shape {}, not {}", role, listed(shape), listed(tensor.shape()));
  }
}

void require_parts(const Integers& sizes, std::int64_t extent) {
  const auto is_negative = [](std::int64_t size) { return size < 0; };
  if (std::ranges::any_of(sizes, is_negative) ||
      std::accumulate(sizes.begin(), sizes.end(), std::int64_t{0}, checked_sum) != extent) {
    fail("cannot split an extent of {} into parts of {}", extent, listed(sizes));
  }
}

Integers integers_of(const Tensor& tensor, std::string_view role) {
  if (!is_integer(tensor.type())) fail("{} must be integers, not {}", role, name_of(tensor.type()));
  return tensor.to_integers();
}

Tensor scalar_of(const Tensor& tensor, std::string_view role) {
  if (tensor.size() != 1) fail("{} must be one value, not {}", role, tensor.size());
  return tensor.reshaped({});
}

std::int64_t integer_of(const Tensor& tensor, std::string_view role) {
  return integers_of(scalar_of(tensor, role), role).front();
}

double real_of(const Tensor& tensor, std::string_view role) {
  return scalar_of(tensor, role).to_doubles().front();
}

std::int64_t checked_axis(std::int64_t axis, std::int64_t rank) {
  if (axis < -rank || axis >= rank) fail("axis {} is out of range for rank {}", axis, rank);
  return axis < 0 ? axis + rank : axis;
}

Integers checked_axes(Integers axes, std::int64_t rank) {
  std::vector<bool> seen(rank);
  for (std::int64_t& axis : axes) {
    axis = checked_axis(axis, rank);
    if (seen[axis]) fail("axis {} is named twice", axis);
    seen[axis] = true;
  }
  return axes;
}

std::int64_t checked_index(std::int64_t index, std::int64_t extent) {
  if (index < -extent || index >= extent) {
    fail("index {} is out of range for an extent of {}", index, extent);
  }
  return index < 0 ? index + extent : index;
}

std::int64_t checked_sum(std::int64_t first, std::int64_t second) {
  std::int64_t sum = 0;
  if (__builtin_add_overflow(first, second, &sum)) fail("{} + {} overflows", first, second);
  return sum;
}

std::int64_t checked_product(std::int64_t first, std::int64_t second) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(first, second, &product)) fail("{} * {} overflows", first, second);
  return product;
}

Integers first_integers(std::int64_t count) {
  Integers values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

Shape extents(const Shape& shape, std::int64_t begin, std::int64_t end) {
  return {shape.begin() + begin, shape.begin() + end};
}

std::int64_t volume(const Shape& shape, std::int64_t begin, std::int64_t end) {
  return std::accumulate(shape.begin() + begin, shape.begin() + end, std::int64_t{1},
                         checked_product);
}

Shape joined(Shape front, const Shape& back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

Tensor unfilled(DType type, Shape shape) {
  auto* memory = static_cast<std::byte*>(std::malloc(Tensor::bytes_for(type, shape)));
  if (memory == nullptr) return {type, std::move(shape)};  // which says what does not fit
  return {type, std::move(shape), std::shared_ptr<std::byte>(memory, std::free)};
}

}  // namespace opfit::ops
