// LSTM, computed in double.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "ops/arithmetic.h"
#include "ops/cast.h"
#include "ops/products.h"
#include "ops/rearrange.h"
#include "ops/table.h"

namespace opfit::ops {
namespace {

enum Input : std::uint8_t {
  kData,
  kWeights,
  kRecurrence,
  kBias,
  kLengths,
  kInitialHidden,
  kInitialCell,
  kPeepholes,
};

struct Sizes {
  std::int64_t steps;
  std::int64_t batch;
  std::int64_t features;
  std::int64_t hidden;
  std::int64_t directions;
};

struct CellRule {
  std::span<const double> peepholes;  // of the input, output and forget gates
  double clip;
  bool couples_gates;
};

bool is_batch_first(const Node& node) { return node.integer("layout", 0) != 0; }

// With the batch on axis 1.
Tensor batch_second(const Call& call, const Tensor& tensor) {
  require_rank(tensor, 3, "the input and each initial state");
  return is_batch_first(call.node) ? with_axis_moved(tensor, 0, 1) : tensor;
}

// One direction's share of an input, which has `shape` for each direction. Zeros if left out.
Tensor share_of(const Call& call, Input input, const Sizes& sizes, std::int64_t direction,
                const Shape& shape) {
  const Tensor* given = call.optional(input);
  if (given == nullptr) return {DType::kFloat64, shape};
  require_same_type(call.input(kData), *given);
  const bool is_state = input == kInitialHidden || input == kInitialCell;
  const Tensor all = is_state ? batch_second(call, *given) : *given;
  require_shape(all, joined({sizes.directions}, shape), fmt::format("input {}", int{input}));
  return cast(sliced(all, 0, direction, 1), DType::kFloat64).reshaped(shape);
}

Integers sequence_lengths(const Call& call, const Sizes& sizes) {
  Integers lengths =
      call.list("sequence_lens", kLengths).value_or(Integers(sizes.batch, sizes.steps));
  const auto fits = [&](std::int64_t length) { return length >= 0 && length <= sizes.steps; };
  if (std::ssize(lengths) != sizes.batch || !std::ranges::all_of(lengths, fits)) {
    fail("sequence_lens must hold {} lengths of at most {}", sizes.batch, sizes.steps);
  }
  return lengths;
}

void require_default_activations(const Node& node) {
  const auto* names = node.find<std::vector<std::string>>("activations");
  for (std::size_t index = 0; names != nullptr && index < names->size(); ++index) {
    if (to_lower((*names)[index]) != (index % 3 == 0 ? "sigmoid" : "tanh")) {
      fail("opfit runs LSTM only with the activations Sigmoid, Tanh, Tanh");
    }
  }
}

// `gates` holds the input, output, forget and cell gates of one sequence, before activation.
void advance(const double* gates, const CellRule& rule, std::span<double> hidden,
             std::span<double> cell) {
  const auto clipped = [&](double x) { return std::min(std::max(x, -rule.clip), rule.clip); };
  const std::size_t size = hidden.size();
  for (std::size_t unit = 0; unit < size; ++unit) {
    const auto gate = [&](std::size_t which) {
      const std::size_t at = (which * size) + unit;
      return 1 / (1 + std::exp(-clipped(gates[at] + (rule.peepholes[at] * cell[unit]))));
    };
    const double input = gate(0);
    const double forget = rule.couples_gates ? 1 - input : gate(2);
    cell[unit] = (forget * cell[unit]) + (input * std::tanh(clipped(gates[(3 * size) + unit])));
    hidden[unit] = gate(1) * std::tanh(cell[unit]);
  }
}

// Every hidden state, then the last hidden state and the last cell state.
Outputs run_direction(const Call& call, const Tensor& x, const Sizes& sizes, std::int64_t direction,
                      bool backwards) {
  const auto share = [&](Input input, const Shape& shape) {
    return share_of(call, input, sizes, direction, shape);
  };
  const std::int64_t size = sizes.hidden;
  const Tensor weights = share(kWeights, {4 * size, sizes.features});
  const Tensor recurrence = share(kRecurrence, {4 * size, size});
  const Tensor biases = share(kBias, {8 * size});
  const Tensor bias = add(sliced(biases, 0, 0, 4 * size), sliced(biases, 0, 4 * size, 4 * size));
  const Tensor peepholes = share(kPeepholes, {3 * size});
  const CellRule rule{.peepholes = peepholes.values<double>(),
                      .clip = call.node.real("clip", std::numeric_limits<float>::infinity()),
                      .couples_gates = call.node.integer("input_forget", 0) != 0};
  const Integers lengths = sequence_lengths(call, sizes);
  Tensor hidden = share(kInitialHidden, {sizes.batch, size});
  Tensor cell = share(kInitialCell, {sizes.batch, size});
  Tensor history(DType::kFloat64, {sizes.steps, sizes.batch, size});
  for (std::int64_t count = 0; history.size() != 0 && count < sizes.steps; ++count) {
    const std::int64_t step = backwards ? sizes.steps - 1 - count : count;
    const Tensor now = sliced(x, 0, step, 1).reshaped({sizes.batch, sizes.features});
    const Tensor gates = add(add(general_product(now, false, weights, true), bias),
                             general_product(hidden, false, recurrence, true));
    for (std::int64_t row = 0; row < sizes.batch; ++row) {
      if (step >= lengths[row]) continue;
      const std::span<double> state = hidden.mutable_values<double>().subspan(row * size, size);
      advance(&gates.values<double>()[row * 4 * size], rule, state,
              cell.mutable_values<double>().subspan(row * size, size));
      std::ranges::copy(state,
                        &history.mutable_values<double>()[((step * sizes.batch) + row) * size]);
    }
  }
  // ONNX does not say what an empty sequence leaves; onnxruntime gives zeros.
  Integers rows = first_integers(sizes.batch);
  for (std::int64_t& row : rows) row = lengths[row] == 0 ? kOutside : row;
  return {history, taken(hidden, 0, rows), taken(cell, 0, rows)};
}

Outputs lstm(const Call& call) {
  require_float(call.input(kData));
  require_default_activations(call.node);
  const std::string_view way = call.node.text("direction", "forward");
  if (!is_one_of(way, {"forward", "reverse", "bidirectional"})) {
    fail("direction is '{}', which ONNX does not define", way);
  }
  const Tensor x = cast(batch_second(call, call.input(kData)), DType::kFloat64);
  require_rank(call.input(kWeights), 3, "W");
  require_rank(call.input(kRecurrence), 3, "R");
  const Sizes sizes{.steps = x.shape()[0],
                    .batch = x.shape()[1],
                    .features = x.shape()[2],
                    .hidden = call.input(kRecurrence).shape()[2],
                    .directions = way == "bidirectional" ? 2 : 1};
  if (call.node.integer("hidden_size", sizes.hidden) != sizes.hidden) {
    fail("hidden_size is not {}, as R has it", sizes.hidden);
  }
  std::vector<Outputs> runs{run_direction(call, x, sizes, 0, way == "reverse")};
  if (sizes.directions == 2) runs.push_back(run_direction(call, x, sizes, 1, true));
  Outputs outputs;
  for (std::size_t index = 0; index < runs.front().size(); ++index) {
    std::vector<Tensor> parts;
    parts.reserve(runs.size());
    for (const Outputs& run : runs) parts.push_back(run[index]);
    const std::int64_t direction_axis = parts.front().rank() - 2;
    const Tensor y = cast(stacked(parts, direction_axis), call.input(kData).type());
    outputs.push_back(is_batch_first(call.node) ? with_axis_moved(y, direction_axis + 1, 0) : y);
  }
  return outputs;
}

}  // namespace

void add_recurrent_operators(Table& table) { table.add("LSTM", lstm); }

}  // namespace opfit::ops
