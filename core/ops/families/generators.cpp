// Operators that make a tensor from a description of it.
#include <algorithm>
#include <cmath>

#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

Tensor constant(const Call& call) {
  const Node& node = call.node;
  if (const auto* value = node.find<StoredTensor>("value")) return value->read();
  if (const auto* value = node.find<float>("value_float")) return scalar(*value);
  if (const auto* value = node.find<std::int64_t>("value_int")) return scalar(*value);
  if (const auto* values = node.find<std::vector<float>>("value_floats")) return vector_of(*values);
  if (const auto* values = node.find<Integers>("value_ints")) return vector_of(*values);
  fail("the constant is not a dense tensor of numbers");
}

Tensor constant_of_shape(const Call& call) {
  const Shape shape = integers_of(call.input(0), "the shape");
  const auto* value = call.node.find<StoredTensor>("value");
  if (value == nullptr) return {DType::kFloat32, shape};
  return expanded(scalar_of(value->read(), "value"), shape);
}

template <class T>
std::int64_t range_length(T start, T limit, T delta) {
  if (delta == 0) fail("delta is zero");
  if (delta > 0 ? limit <= start : limit >= start) return 0;
  if constexpr (std::is_integral_v<T>) {
    const std::uint64_t distance =
        static_cast<std::uint64_t>(std::max(start, limit)) - std::min(start, limit);
    const std::uint64_t step = delta > 0 ? delta : -static_cast<std::uint64_t>(delta);
    return std::min<std::uint64_t>(((distance - 1) / step) + 1, INT64_MAX);
  } else {
    const double length = std::ceil(static_cast<double>(limit - start) / delta);
    if (std::isnan(length) || length > 0x1p62) fail("the range has no end");
    return static_cast<std::int64_t>(length);
  }
}

Tensor range(const Call& call) {
  const auto operand = [&](std::size_t index, std::string_view role) {
    require_same_type(call.input(0), call.input(index));
    return widened(scalar_of(call.input(index), role));
  };
  const Tensor start = operand(0, "start");
  const Tensor limit = operand(1, "limit");
  const Tensor delta = operand(2, "delta");
  Tensor y;
  visit_wide(start.type(), [&]<class T>(std::type_identity<T>) {
    const T first = start.values<T>().front();
    const T step = delta.values<T>().front();
    y = Tensor(start.type(), {range_length(first, limit.values<T>().front(), step)});
    std::uint64_t index = 0;
    for (T& value : y.mutable_values<T>()) value = first + (index++ * step);
  });
  return cast(y, call.input(0).type());
}

Tensor eye_like(const Call& call) {
  const Tensor& x = call.input(0);
  require_rank(x, 2, "the input");
  const std::int64_t diagonal = call.node.integer("k", 0);
  const std::int64_t columns = x.shape()[1];
  Tensor y(DType::kBool, x.shape());
  const std::span<bool> cells = y.mutable_values<bool>();
  for (std::int64_t index = 0; index < y.size(); ++index) {
    cells[index] = (index % columns) - (index / columns) == diagonal;
  }
  return cast(y, dtype_from_onnx(call.node.integer("dtype", static_cast<int>(x.type()))));
}

}  // namespace

void add_generator_operators(Table& table) {
  table.add("Constant", constant);
  table.add("ConstantOfShape", constant_of_shape, {.roles = {kSetting}, .ranks = listed_rank<0>});
  table.add("Range", range, {.roles = {kSetting}, .ranks = fixed_ranks<1>});
  table.add("EyeLike", eye_like, {.roles = {kSetting}, .ranks = fixed_ranks<2>});
}

}  // namespace opfit::ops
