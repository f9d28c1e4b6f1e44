// The part of LiteAssembly that moves elements.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <limits>

#include "core/base/text.h"
#include "core/ops/call.h"
#include "core/ops/cast.h"
#include "transform/convert/from_onnx/lite_assembly.h"

namespace opfit::conversion::from_onnx {

void require_rank_up_to(std::int64_t most, const Held& x, std::string_view op) {
  if (x.rank() > most) refuse(fmt::format("{} of a tensor with {} axes", op, x.rank()));
}

Held LiteAssembly::int32s(const Shape& values) {
  const auto is_too_large = [](std::int64_t value) { return !std::in_range<std::int32_t>(value); };
  if (std::ranges::any_of(values, is_too_large)) refuse("a size that needs over 32 bits");
  return constant(ops::cast(ops::vector_of(values), DType::kInt32));
}

Held LiteAssembly::add_transpose(const Held& x, const Order& order) {
  require_rank_up_to(6, x, "a transpose");
  return add("TRANSPOSE", {x, int32s(order)}, {permuted(x.shape(), order), x.format});
}

Held LiteAssembly::add_reshape(const Held& x, const Shape& shape) {
  return add("RESHAPE", {x, int32s(shape)}, {shape, x.format});
}

std::int64_t LiteAssembly::broadcast_rank(std::string_view op) const {
  return is_one_of(op, {"ADD", "SUB", "MUL", "DIV", "MAXIMUM", "MINIMUM", "SELECT_V2"}) ? 5 : 4;
}

Held LiteAssembly::sliced(const Held& x, const Shape& begins, const Shape& sizes) {
  if (sizes == x.shape()) return x;
  require_rank_up_to(5, x, "a slice");
  const Order order = order_for({x});
  const Shape shape = permuted(sizes, order);
  return transposed(
      add("SLICE", {transposed(x, order), int32s(permuted(begins, order)), int32s(shape)},
          {shape, x.format}),
      inverse(order));
}

Held LiteAssembly::sliced(const Held& x, std::int64_t axis, std::int64_t begin, std::int64_t size) {
  Shape begins(x.rank());
  Shape sizes = x.shape();
  begins[axis] = begin;
  sizes[axis] = size;
  return sliced(x, begins, sizes);
}

Held LiteAssembly::concatenated(Helds inputs, std::int64_t axis) {
  if (inputs.size() == 1) return inputs[0];
  const Order order = order_for(inputs);
  Shape shape = inputs[0].shape();
  shape[axis] = 0;
  for (Held& x : inputs) {
    shape[axis] += x.shape()[axis];
    x = transposed(x, order);
  }
  return transposed(add("CONCATENATION", inputs, {permuted(shape, order), inputs[0].format},
                        {{"axis", place_of(axis, order)}}),
                    inverse(order));
}

Held LiteAssembly::padded(const Held& x, const Shape& before, const Shape& after, double value) {
  const Order order = order_for({x});
  Shape amounts;
  Shape shape;
  for (const std::int64_t axis : order) {
    amounts.insert(amounts.end(), {before[axis], after[axis]});
    shape.push_back(x.shape()[axis] + before[axis] + after[axis]);
  }
  if (shape == permuted(x.shape(), order)) return x;
  require_rank_up_to(5, x, "padding");
  Helds inputs{transposed(x, order), reshaped(int32s(amounts), {x.rank(), 2})};
  const Held fill = as(numbers(DType::kFloat64, {1}, {value}), x.format);
  if (reals(fill).to_doubles()[0] != 0) inputs.push_back(fill);
  return transposed(add(inputs.size() == 2 ? "PAD" : "PADV2", inputs, {shape, x.format}),
                    inverse(order));
}

Held LiteAssembly::gathered(const Held& x, std::int64_t axis, const Held& indices) {
  const bool keeps_rank = indices.rank() == 1;
  const Order order = keeps_rank ? order_for({x}) : ops::first_integers(x.rank());
  const std::int64_t place = place_of(axis, order);
  Shape shape = permuted(x.shape(), order);
  shape.insert(shape.erase(shape.begin() + place), indices.shape().begin(), indices.shape().end());
  const Held y =
      add("GATHER", {transposed(x, order), indices}, {shape, x.format}, {{"axis", place}});
  return keeps_rank ? transposed(y, inverse(order)) : y;
}

}  // namespace opfit::conversion::from_onnx
