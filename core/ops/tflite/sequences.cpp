#include "core/ops/tflite/sequences.h"

#include <cmath>

#include "core/model/tflite/operators.h"
#include "core/ops/arithmetic.h"
#include "core/ops/cast.h"
#include "core/ops/products.h"
#include "core/ops/rearrange.h"
#include "core/ops/tflite/hybrid.h"
#include "core/ops/tflite/operands.h"

namespace opfit::ops::lite {
namespace {

std::int64_t time_axis(const Node& node) {
  return node.op == "LSTM" || node.integer("time_major", 0) != 0 ? 0 : 1;
}

bool merges_outputs(const Node& node) { return node.integer("merge_outputs", 0) != 0; }

}  // namespace

FloatWeights::FloatWeights(const Call& call, std::size_t index)
    : is_asymmetric_(call.node.integer("asymmetric_quantize_inputs", 0) != 0) {
  if (const Tensor* given = call.optional(index)) {
    weights_ = real_weights(*given, stated_input(call.node, index));
    rounds_ = is_integer(given->type());
  }
}

Tensor FloatWeights::added_to(const Tensor& sum, const Tensor& x) const {
  if (weights_.is_nothing()) return sum;
  const Tensor product =
      weights_.rank() == 1
          ? multiply(x, weights_)
          : general_product(rounds_ ? rounded_rows(x, x.shape().back(), is_asymmetric_) : x, false,
                            weights_, true);
  return sum.is_nothing() ? product : add(sum, product);
}

Tensor byte_products(const Call& call, const Tensor& steps, std::size_t index) {
  require_type(call.input(index), DType::kInt8, "the weights");
  return general_product(cast(steps, DType::kInt16), false, cast(call.input(index), DType::kInt16),
                         true);
}

Tensor recurrent_activation(const Node& node, const Tensor& x) {
  const std::string_view name = tflite::fused_activation(node);
  if (name == "TANH") return result_of("Tanh", {&x});
  if (name != "SIGN_BIT") return activated(node, x);
  return each_of<float>(x, [](float value) { return std::signbit(value) ? 1.0F : 0.0F; });
}

Direction direction_of(const Call& call, bool is_second, std::size_t extra,
                       bool has_extra_weights) {
  const bool replaces = is_second && !has_extra_weights && call.optional(extra) != nullptr;
  return {replaces ? extra : 0, has_extra_weights ? extra : kAbsent, is_second};
}

std::int64_t batch_of(const Call& call) {
  const Tensor& x = call.input(0);
  if (x.rank() != 2) require_rank(x, 3, "the input");
  if (x.size() == 0) fail("the input is empty");
  return x.shape()[x.rank() == 2 ? 0 : 1 - time_axis(call.node)];
}

Shapes sequence_shapes(const Call& call, const Integers& widths) {
  const Shape rows = extents(call.input(0).shape(), 0, call.input(0).rank() - 1);
  if (widths.size() == 1) return {joined(rows, widths)};
  if (merges_outputs(call.node)) return {joined(rows, {widths[0] + widths[1]})};
  return {joined(rows, {widths[0]}), joined(rows, {widths[1]})};
}

Tensor run_steps(const Call& call, const Direction& direction, const SequenceStep& step) {
  const Shape& shape = call.input(0).shape();
  const std::int64_t axis = time_axis(call.node);
  const auto matrix = [&](std::size_t index, std::int64_t time) {
    if (index == kAbsent) return Tensor();
    const Tensor& x = call.input(index);
    require_rank(x, std::ssize(shape), "each input");
    require_shape(x, joined(extents(shape, 0, x.rank() - 1), {x.shape().back()}), "each input");
    const Tensor rows = x.rank() == 2 ? x : sliced(x, axis, time, 1);
    return (is_float(x.type()) ? cast(rows, DType::kFloat32) : rows)
        .reshaped({batch_of(call), x.shape().back()});
  };
  Outputs results(shape.size() == 2 ? 1 : shape[axis]);
  for (std::int64_t done = 0; done < std::ssize(results); ++done) {
    const std::int64_t time = direction.runs_backward ? std::ssize(results) - 1 - done : done;
    results[time] = step(matrix(direction.x, time), matrix(direction.extra, time));
  }
  return shape.size() == 2 ? results[0] : stacked(results, axis);
}

Outputs with_states(const Call& call, Outputs results, const Outputs& states) {
  if (merges_outputs(call.node)) results = {concatenated(results, results[0].rank() - 1)};
  if (results.size() != call.node.outputs.size()) fail("it should have {} outputs", results.size());
  results.insert(results.end(), states.begin(), states.end());
  return results;
}

Count recurrent_macs(const Signature& call, const Type& /*result*/) {
  Count per_row = 0;
  for (std::size_t index = 1; index < call.inputs.size(); ++index) {
    if (call.rank(index) == 2 && stated_input(call.node, index).storage == Storage::kOrdinary)
      per_row = count_sum(per_row, call.type(index).elements());
  }
  return count_product(with_last_dim(call.type(0), {1}).elements(), per_row);
}

}  // namespace opfit::ops::lite
