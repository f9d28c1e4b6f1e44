// Operators that sum up or rank along axes.
#include <bit>

#include "core/base/sort_unique.h"
#include "core/kernels/fixed_point.h"
#include "core/ops/cast.h"
#include "core/ops/tflite/entries.h"
#include "core/ops/tflite/operands.h"

namespace opfit::ops::lite {
namespace {

struct Reduced {
  Integers axes;
  Shape shape;
};

// An axis may be named twice, and a scalar has all.
Reduced reduction_form(const Call& call) {
  const Tensor& x = call.input(0);
  Reduced form;
  for (const std::int64_t axis : integers_of(setting(call, 1), "the axes")) {
    if (x.rank() > 0) form.axes.push_back(checked_axis(axis, x.rank()));
  }
  sort_unique(form.axes);
  for (std::int64_t axis = 0; axis < x.rank(); ++axis) {
    if (!std::ranges::binary_search(form.axes, axis)) {
      form.shape.push_back(x.shape()[axis]);
    } else if (call.node.integer("keep_dims", 0) != 0) {
      form.shape.push_back(1);
    }
  }
  return form;
}

Tensor reduced_by(std::string_view op, const Tensor& x, const Reduced& form) {
  if (form.axes.empty()) return x;
  const Tensor axes = vector_of(form.axes);
  return result_of(op, {&x, &axes}).reshaped(form.shape);
}

Tensor reduced_as_twin(const Call& call, const Reduced& form) {
  return reduced_by(traits_of(call.node).like, call.input(0), form);
}

// The mantissa is shifted up first, so that it keeps its bits.
kernels::Multiplier divided(const kernels::Multiplier& by, std::int64_t count) {
  const int bits = std::bit_width<std::uint64_t>(count) - 1;
  const int shift = std::min({bits, 32, 31 + by.exponent});
  return {static_cast<std::int32_t>((std::int64_t{by.mantissa} << shift) / count),
          by.exponent - shift};
}

Tensor sum_or_mean(const Call& call, const Reduced& form) {
  const Node& node = call.node;
  if (!is_quantized(stated_input(node, 0))) return reduced_as_twin(call, form);
  const Tensor sums = reduced_by("ReduceSum", input_steps(call), form);
  const Format y = output_format(node);
  auto by = kernels::Multiplier::of(input_format(node).exact() / y.scale);
  if (node.op == "MEAN" && call.input(0).size() > 0)
    by = divided(by, call.input(0).size() / sums.size());
  return stored(each_of<std::int32_t>(sums, [by](std::int32_t sum) { return by.times(sum); }), y);
}

Tensor product_along(const Call& call, const Reduced& form) {
  if (!is_quantized(stated_input(call.node, 0))) return reduced_as_twin(call, form);
  return from_reals(call.node, reduced_by("ReduceProd", reals(call), form));
}

Tensor any_or_all(const Call& call, const Reduced& form) {
  require_type(call.input(0), DType::kBool, "the input");
  return reduced_by(call.node.op == "REDUCE_ANY" ? "ReduceMax" : "ReduceMin", call.input(0), form);
}

std::int64_t given_axis(const Call& call) {
  return checked_axis(integer_of(setting(call, 1), "the axis"), call.input(0).rank());
}

Shape shape_without_axis(const Call& call) {
  Shape shape = call.input(0).shape();
  shape.erase(shape.begin() + given_axis(call));
  return shape;
}

// A segmentation ends with this, on a large image that must not be widened.
Tensor largest_in_rows_of_bytes(const Tensor& x, const Shape& shape) {
  Tensor y = unfilled(DType::kInt32, shape);
  const std::uint8_t sign = x.type() == DType::kInt8 ? 0x80 : 0;
  const auto rank_of = [sign](std::uint8_t byte) { return byte ^ sign; };
  const std::uint8_t* row = x.values<std::uint8_t>().data();
  const std::int64_t length = x.shape().back();
  for (std::int32_t& index : y.mutable_values<std::int32_t>()) {
    std::int64_t best = 0;  // its rank, above how early it comes
    for (std::int64_t at = 0; at < length; ++at)
      best = std::max(best, (std::int64_t{rank_of(row[at])} << 48) + length - at);
    index = static_cast<std::int32_t>(length - (best & ((std::int64_t{1} << 48) - 1)));
    row += length;
  }
  return y;
}

Tensor index_of_extreme(const Call& call, const Shape& shape) {
  const Tensor& x = call.input(0);
  const DType type = stated_output(call.node).type.element;
  if (call.node.op == "ARG_MAX" && is_8_bit_integer(x.type()) && x.size() > 0 &&
      given_axis(call) == x.rank() - 1)
    return cast(largest_in_rows_of_bytes(x, shape), type);
  const Tensor indices = result_of(traits_of(call.node).like, {&x},
                                   {{"axis", given_axis(call)}, {"keepdims", std::int64_t{0}}});
  return cast(indices, type);
}

Tensor running_sum(const Call& call) {
  const bool has_scale = is_quantized(stated_input(call.node, 0));
  const Tensor x = has_scale ? reals(call) : call.input(0);
  const Tensor axis = scalar(given_axis(call));
  const Tensor y = result_of("CumSum", {&x, &axis},
                             {{"exclusive", call.node.integer("exclusive", 0)},
                              {"reverse", call.node.integer("reverse", 0)}});
  return has_scale ? from_reals(call.node, y) : y;
}

Shapes shapes_of_largest(const Call& call) {
  require_rank_from(call.input(0), 1, "the input");
  Shape shape = call.input(0).shape();
  const std::int64_t count = integer_of(setting(call, 1), "k");
  if (count < 0 || count > shape.back()) fail("k is {}, for rows of {}", count, shape.back());
  shape.back() = count;
  return {shape, shape};
}

Outputs largest_of_rows(const Call& call) {
  const Outputs results = results_of("TopK", {&call.input(0), &call.input(1)}, {}, 2);
  return {results[0], cast(results[1], stated_output(call.node, 1).type.element)};
}

}  // namespace

void add_reductions(Entries& entries) {
  entries.add<reduction_form, sum_or_mean>("MEAN", "ReduceMean");
  entries.add<reduction_form, sum_or_mean>("SUM", "ReduceSum");
  entries.add<reduction_form, product_along>("REDUCE_PROD", "ReduceProd");
  entries.add<reduction_form, reduced_as_twin>("REDUCE_MAX", "ReduceMax");
  entries.add<reduction_form, reduced_as_twin>("REDUCE_MIN", "ReduceMin");
  entries.add<reduction_form, any_or_all>("REDUCE_ANY", {kReduction});
  entries.add<reduction_form, any_or_all>("REDUCE_ALL", {kReduction});
  entries.add<shape_without_axis, index_of_extreme>("ARG_MAX", "ArgMax");
  entries.add<shape_without_axis, index_of_extreme>("ARG_MIN", "ArgMin");
  entries.add<same_shape, running_sum>("CUMSUM", "CumSum");
  entries.add<shapes_of_largest, largest_of_rows>("TOPK_V2", "TopK");
}

}  // namespace opfit::ops::lite
