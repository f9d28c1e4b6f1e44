// Operators that make shapes, indices and patterns.
#include <algorithm>
#include <cmath>

#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "core/ops/tflite/entries.h"
#include "core/ops/tflite/operands.h"

namespace opfit::ops::lite {
namespace {

Tensor in_stated_type(const Call& call, const Tensor& y, std::size_t output = 0) {
  return cast(y, stated_output(call.node, output).type.element);
}

Shapes sized_by_values(const Call& /*call*/) { return {}; }

Shape shape_of_shape(const Call& call) { return {call.input(0).rank()}; }
Tensor extents_of_input(const Call& call) {
  return in_stated_type(call, vector_of(call.input(0).shape()));
}

Shape shape_of_rank(const Call& /*call*/) { return {}; }
Tensor rank_of_input(const Call& call) {
  return in_stated_type(call, scalar(call.input(0).rank()));
}

Shape shape_of_longer(const Call& call) {
  return {std::max(call.input(0).size(), call.input(1).size())};
}
Tensor broadcast_extents(const Call& call) {
  return in_stated_type(call, vector_of(broadcast_shape(integers_of(call.input(0), "a shape"),
                                                        integers_of(call.input(1), "a shape"))));
}

Tensor zeros_like(const Call& call) { return {call.input(0).type(), call.input(0).shape()}; }

Shape filled_shape(const Call& call) {
  Shape shape = integers_of(setting(call, 0), "the shape");
  if (!element_count(shape)) fail("no tensor can have the shape {}", listed(shape));
  return shape;
}
Tensor filled(const Call& call, const Shape& shape) {
  return expanded(scalar_of(call.input(1), "the value"), shape);
}

Shape range_shape(const Call& call) {
  const double span =
      real_of(setting(call, 1), "the limit") - real_of(setting(call, 0), "the start");
  const double steps = span / real_of(setting(call, 2), "the step");
  const double count =
      std::ceil(is_float(call.input(0).type()) ? static_cast<float>(steps) : steps);
  if (std::isnan(count) || count < 0 || count > INT32_MAX) fail("the steps never reach the limit");
  return {static_cast<std::int64_t>(count)};
}

// Floats are added up step by step.
Tensor range_values(const Call& call, const Shape& shape) {
  if (!is_float(call.input(0).type()))
    return result_of("Range", {&call.input(0), &call.input(1), &call.input(2)});
  Tensor y = unfilled(DType::kFloat32, shape);
  auto next = static_cast<float>(real_of(call.input(0), "the start"));
  const auto step = static_cast<float>(real_of(call.input(2), "the step"));
  for (float& value : y.mutable_values<float>()) value = std::exchange(next, next + step);
  return y;
}

std::int64_t hot_axis(const Call& call) {
  return checked_axis(call.node.integer("axis", 0), call.input(0).rank() + 1);
}

Shape one_hot_shape(const Call& call) {
  const std::int64_t depth = integer_of(setting(call, 1), "the depth");
  if (depth < 0) fail("the depth is {}", depth);
  Shape shape = call.input(0).shape();
  shape.insert(shape.begin() + hot_axis(call), depth);
  return shape;
}

// `on` where `indices` equal their place on the last axis, of that extent.
Tensor where_at_index(const Tensor& indices, std::int64_t extent, const Tensor& on,
                      const Tensor& off) {
  const Tensor column = cast(indices, DType::kInt64).reshaped(joined(indices.shape(), {1}));
  const Tensor places = vector_of(first_integers(extent));
  const Tensor hits = result_of("Equal", {&column, &places});
  return result_of("Where", {&hits, &on, &off});
}

Tensor one_hot_values(const Call& call, const Shape& shape) {
  const Tensor y =
      where_at_index(call.input(0), shape[hot_axis(call)], scalar_of(call.input(2), "the on value"),
                     scalar_of(call.input(3), "the off value"));
  return with_axis_moved(y, y.rank() - 1, hot_axis(call));
}

Shape diagonal_shape(const Call& call) {
  require_rank_from(call.input(0), 1, "the diagonal");
  return joined(call.input(0).shape(), {call.input(0).shape().back()});
}

Tensor diagonal_matrices(const Call& call) {
  const Tensor& x = call.input(0);
  const std::int64_t size = x.shape().back();
  return where_at_index(vector_of(first_integers(size)), size, x.reshaped(joined(x.shape(), {1})),
                        {x.type(), {}});
}

Tensor with_diagonal(const Call& call) {
  const Tensor& x = call.input(0);
  require_rank_from(x, 2, "the input");
  const std::int64_t rows = x.shape()[x.rank() - 2];
  const std::int64_t columns = x.shape().back();
  const Shape batch = extents(x.shape(), 0, x.rank() - 2);
  require_shape(call.input(1), joined(batch, {std::min(rows, columns)}), "the diagonal");
  const Shape spread = joined(batch, rows < columns ? Shape{rows, 1} : Shape{1, columns});
  return where_at_index(vector_of(first_integers(rows)), columns, call.input(1).reshaped(spread),
                        x);
}

Tensor places_of_nonzero(const Call& call) {
  return transposed(result_of("NonZero", {&call.input(0)}), {1, 0});
}

Outputs distinct_values(const Call& call) {
  const Outputs found = results_of("Unique", {&call.input(0)}, {{"sorted", std::int64_t{0}}}, 3);
  return {found[0], in_stated_type(call, found[2], 1)};
}

Tensor buckets_of(const Call& call) {
  const auto* bounds = call.node.find<std::vector<float>>("boundaries");
  if (bounds == nullptr || !std::ranges::is_sorted(*bounds)) fail("the boundaries must be sorted");
  return each_of<double>(cast(call.input(0), DType::kFloat64), [bounds](double x) {
    return static_cast<std::int32_t>(std::ranges::upper_bound(*bounds, x) - bounds->begin());
  });
}

}  // namespace

void add_generators(Entries& entries) {
  entries.add<shape_of_shape, extents_of_input>("SHAPE", "Shape");
  entries.add<shape_of_rank, rank_of_input>("RANK");
  entries.add<shape_of_longer, broadcast_extents>("BROADCAST_ARGS", {.roles = {kSetting}});
  entries.add<same_shape, zeros_like>("ZEROS_LIKE");
  entries.add<filled_shape, filled>("FILL", {.roles = {kSetting, kData}});
  entries.add<range_shape, range_values>("RANGE", "Range");
  entries.add<one_hot_shape, one_hot_values>("ONE_HOT", "OneHot");
  entries.add<diagonal_shape, diagonal_matrices>("MATRIX_DIAG");
  entries.add<same_shape, with_diagonal>("MATRIX_SET_DIAG", {.roles = {kData}});
  entries.add<sized_by_values, places_of_nonzero>("WHERE", {kOther, kSizedByValues});
  entries.add<sized_by_values, distinct_values>("UNIQUE", {kRanking, kSizedByValues});
  entries.add<same_shape, buckets_of>("BUCKETIZE");
}

}  // namespace opfit::ops::lite
