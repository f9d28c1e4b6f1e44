// Plain recurrent layers, and SVDF.
#include "core/kernels/fixed_point.h"
#include "core/ops/arithmetic.h"
#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "core/ops/tflite/hybrid.h"
#include "core/ops/tflite/operands.h"
#include "core/ops/tflite/sequences.h"

namespace opfit::ops::lite {
namespace {

// A direction's inputs are its weights, its recurrent weights, its bias and its state.
constexpr std::size_t kInputsOfADirection = 4;
constexpr std::size_t kExtraRnnInput = 9;

std::size_t rnn_directions(const Call& call) { return call.node.op.starts_with("BI") ? 2 : 1; }

Shapes rnn_shapes(const Call& call) {
  Integers widths;
  for (std::size_t which = 0; which < rnn_directions(call); ++which) {
    const std::size_t first = 1 + (which * kInputsOfADirection);
    require_rank(call.input(first), 2, "the weights");
    const std::int64_t units = call.input(first).shape()[0];
    require_shape(call.input(first + 1), {units, units}, "the recurrent weights");
    require_shape(call.input(first + 2), {units}, "the bias");
    require_shape(call.input(first + 3), {batch_of(call), units}, "the state");
    widths.push_back(units);
  }
  return sequence_shapes(call, widths);
}

Outputs rnn_results(const Call& call) {
  Outputs results;
  Outputs states(call.inputs.size());
  for (std::size_t which = 0; which < rnn_directions(call); ++which) {
    const std::size_t first = 1 + (which * kInputsOfADirection);
    const std::size_t extra = kExtraRnnInput + 1 + which;
    if (call.optional(extra) != nullptr) require_rank(call.input(extra), 2, "the weights");
    const FloatWeights of_input(call, first);
    const FloatWeights of_extra(call, extra);
    const FloatWeights of_state(call, first + 1);
    const Tensor bias = reals(call, first + 2);
    Tensor& state = states[first + 3] = reals(call, first + 3);
    const auto step = [&](const Tensor& x, const Tensor& more) {
      const Tensor sum =
          of_state.added_to(of_extra.added_to(of_input.added_to(bias, x), more), state);
      require_shape(sum, state.shape(), "each step's result");
      return state = recurrent_activation(call.node, sum);
    };
    results.push_back(run_steps(
        call, direction_of(call, which == 1, kExtraRnnInput, call.optional(extra) != nullptr),
        step));
  }
  return with_states(call, results, states);
}

// Each filter remembers its last results, and a unit sums `rank` filters over time.
struct Svdf {
  Shape memory;  // the batch, the filters and time
  Shape shape;
};

Svdf svdf_of(const Call& call) {
  require_rank(call.input(0), 2, "the input");
  require_rank(call.input(2), 2, "the time weights");
  const Shape memory = joined({batch_of(call)}, call.input(2).shape());
  const std::int64_t rank = call.node.integer("rank", 0);
  if (rank < 1 || memory[1] % rank != 0 || call.input(2).size() == 0)
    fail("rank is {}, for time weights of {}", rank, listed(call.input(2).shape()));
  require_shape(call.input(1), {memory[1], call.input(0).shape()[1]}, "the feature weights");
  if (const Tensor* bias = call.optional(3)) require_shape(*bias, {memory[1] / rank}, "the bias");
  require_shape(call.input(4), {memory[0], memory[1] * memory[2]}, "the state");
  return {memory, {memory[0], memory[1] / rank}};
}

Tensor remembering(const Tensor& state, const Tensor& newest, const Svdf& form) {
  const std::array parts{sliced(state.reshaped(form.memory), 2, 1, form.memory[2] - 1),
                         newest.reshaped(joined(newest.shape(), {1}))};
  return concatenated(parts, 2);
}

// With the bias, in the type of its operands.
Tensor sums_over_time(const Call& call, const Tensor& memory, const Tensor& weights,
                      const Svdf& form) {
  const Tensor terms =
      multiply(memory, weights).reshaped(joined(form.shape, {weights.size() / form.shape[1]}));
  const Tensor last = vector_of<std::int64_t>({2});
  const Tensor sums = result_of("ReduceSum", {&terms, &last}).reshaped(form.shape);
  return call.optional(3) != nullptr ? add(sums, cast(call.input(3), sums.type())) : sums;
}

// The new memory and the result.
std::array<Tensor, 2> float_svdf(const Call& call, const Svdf& form) {
  const Tensor memory =
      remembering(reals(call, 4), FloatWeights(call, 1).added_to({}, reals(call)), form);
  const Tensor weights = real_weights(call.input(2), stated_input(call.node, 2));
  return {memory, recurrent_activation(call.node, sums_over_time(call, memory, weights, form))};
}

// A state of 8 bits is TFLite Micro's. It saturates before its zero point is added, and then wraps.
// Neither runtime applies the activation.
std::array<Tensor, 2> integer_svdf(const Call& call, const Svdf& form) {
  const Node& node = call.node;
  require_type(call.input(0), DType::kInt8, "the input");
  const Format state = input_format(node, 4);
  const Format y = format_of(stated_output(node), "the output");
  const auto to_state =
      kernels::Multiplier::of(input_format(node).scale * input_format(node, 1).scale / state.scale);
  const auto to_result =
      kernels::Multiplier::of(state.scale * input_format(node, 2).scale / y.scale);
  const Tensor newest =
      each_of<std::int32_t>(byte_products(call, input_steps(call), 1), [&](std::int32_t sum) {
        return kernels::saturate(to_state.times(sum), state.range) + state.zero_point;
      });
  const Tensor memory = remembering(call.input(4), cast(newest, state.type), form);
  const Tensor sums =
      sums_over_time(call, steps_of(memory, state.zero_point), steps_of(call.input(2), 0), form);
  return {memory, stored(each_of<std::int32_t>(
                             sums, [&](std::int32_t sum) { return to_result.times(sum); }),
                         y)};
}

Outputs svdf_results(const Call& call, const Svdf& form) {
  const auto [memory, y] = (is_float(call.input(0).type()) ? float_svdf : integer_svdf)(call, form);
  Outputs states(call.inputs.size());
  states[4] = memory.reshaped(call.input(4).shape());
  return with_states(call, {y}, states);
}

}  // namespace

void add_recurrences(Entries& entries) {
  constexpr Traits kRecurrent{.roles = {kData, kWeights}, .growth = 2, .macs = recurrent_macs};
  for (const std::string_view name :
       {"RNN", "UNIDIRECTIONAL_SEQUENCE_RNN", "BIDIRECTIONAL_SEQUENCE_RNN"})
    entries.add<rnn_shapes, rnn_results>(name, kRecurrent);
  entries.add<svdf_of, svdf_results>("SVDF", kRecurrent);
}

}  // namespace opfit::ops::lite
