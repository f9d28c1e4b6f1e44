#include "core/ops/tflite/lstm.h"

#include <array>
#include <cmath>
#include <vector>

#include "core/ops/arithmetic.h"
#include "core/ops/cast.h"
#include "core/ops/tflite/operands.h"
#include "core/ops/tflite/sequences.h"

namespace opfit::ops::lite {
namespace {

constexpr std::array kGates{kInputGate, kForgetGate, kCellGate, kOutputGate};
constexpr std::size_t kExtraLstmInput = 39;

std::vector<LstmInputs> lstm_directions(const Node& node) {
  if (!node.op.starts_with("BI")) return {{.first = 1, .hidden = 18, .norms = 20}};
  return {{.first = 1, .hidden = 35, .extras = 40}, {.first = 18, .hidden = 37, .extras = 44}};
}

bool has_gate(const Call& call, const LstmInputs& at, Gate gate) {
  return gate != kInputGate || call.optional(at.weights(gate)) != nullptr;
}

// The width of the direction's result.
std::int64_t checked_width(const Call& call, const LstmInputs& at) {
  require_rank(call.input(at.weights(kOutputGate)), 2, "the weights");
  const Shape& weights = call.input(at.weights(kOutputGate)).shape();
  const std::int64_t cells = weights[0];
  const Tensor* projection = call.optional(at.projection());
  if (projection != nullptr) require_rank(*projection, 2, "the projection");
  const std::int64_t width = projection != nullptr ? projection->shape()[0] : cells;
  const auto require_if_given = [&](std::size_t index, const Shape& shape, std::string_view role) {
    if (const Tensor* given = call.optional(index)) require_shape(*given, shape, role);
  };
  const bool is_diagonal = call.node.integer("diagonal_recurrent_tensors", 0) != 0;
  for (const Gate gate : kGates) {
    if (!has_gate(call, at, gate)) continue;
    require_shape(call.input(at.weights(gate)), weights, "the weights");
    require_shape(call.input(at.recurrent(gate)), is_diagonal ? Shape{cells} : Shape{cells, width},
                  "the recurrent weights");
    require_shape(call.input(at.bias(gate)), {cells}, "a bias");
    require_if_given(at.peephole(gate), {cells}, "a peephole's weights");
    require_if_given(at.norm(gate), {cells}, "a normalization's weights");
    if (call.optional(at.extra(gate)) != nullptr) {
      require_rank(call.input(kExtraLstmInput), 3, "the second input");
      require_shape(call.input(at.extra(gate)), {cells, call.input(kExtraLstmInput).shape()[2]},
                    "the second input's weights");
    }
  }
  require_if_given(at.projection(), {width, cells}, "the projection");
  require_if_given(at.projection_bias(), {width}, "the projection's bias");
  if (cells == 0 || call.input(at.hidden).size() != checked_product(batch_of(call), width) ||
      call.input(at.cell()).size() != checked_product(batch_of(call), cells))
    fail("its states do not hold {} rows of {} and of {}", batch_of(call), width, cells);
  return width;
}

Shapes lstm_shapes(const Call& call) {
  if (call.node.text("kernel_type", "FULL") != "FULL") return {};
  Integers widths;
  for (const LstmInputs& at : lstm_directions(call.node)) widths.push_back(checked_width(call, at));
  return sequence_shapes(call, widths);
}

Tensor within_clip(const Node& node, std::string_view option, const Tensor& x) {
  const float clip = node.real(option, 0);
  return clip > 0 ? clipped(x, {-clip, clip}) : x;
}

class FloatGate {
 public:
  FloatGate(const Call& call, const LstmInputs& at, Gate gate)
      : of_input_(call, at.weights(gate)),
        of_extra_(call, at.extra(gate)),
        of_hidden_(call, at.recurrent(gate)),
        of_cell_(call, at.peephole(gate)) {
    if (has_gate(call, at, gate)) bias_ = reals(call, at.bias(gate));
    if (call.optional(at.norm(gate)) != nullptr) norm_ = reals(call, at.norm(gate));
  }

  bool exists() const { return !bias_.is_nothing(); }

  // Before its activation.
  Tensor sum(const Tensor& x, const Tensor& extra, const LstmState& state) const {
    Tensor sum = of_extra_.added_to(of_input_.added_to({}, x), extra);
    sum = of_cell_.added_to(of_hidden_.added_to(sum, state.hidden), state.cell);
    if (norm_.is_nothing()) return add(sum, bias_);
    return result_of("LayerNormalization", {&sum, &norm_, &bias_}, {{"epsilon", 1e-8F}});
  }

 private:
  FloatWeights of_input_;
  FloatWeights of_extra_;
  FloatWeights of_hidden_;
  FloatWeights of_cell_;
  Tensor bias_;
  Tensor norm_;
};

class FloatLstm {
 public:
  FloatLstm(const Call& call, const LstmInputs& at)
      : node_(call.node),
        projection_(call, at.projection()),
        projects_(call.optional(at.projection()) != nullptr) {
    for (const Gate gate : kGates) gates_.emplace_back(call, at, gate);
    if (call.optional(at.projection_bias()) != nullptr) bias_ = reals(call, at.projection_bias());
  }

  void step(const Tensor& x, const Tensor& extra, LstmState& state) const {
    const auto opening = [&](Gate gate) {
      const Tensor sum = gates_[gate].sum(x, extra, state);
      return gate == kCellGate ? recurrent_activation(node_, sum) : result_of("Sigmoid", {&sum});
    };
    const Tensor kept = opening(kForgetGate);
    const Tensor admitted =
        gates_[kInputGate].exists() ? opening(kInputGate) : subtract(scalar(1.0F), kept);
    const Tensor cell = add(multiply(kept, state.cell), multiply(admitted, opening(kCellGate)));
    state.cell = within_clip(node_, "cell_clip", cell);
    const Tensor shown = multiply(opening(kOutputGate), recurrent_activation(node_, state.cell));
    state.hidden =
        projects_ ? within_clip(node_, "proj_clip", projection_.added_to(bias_, shown)) : shown;
  }

 private:
  const Node& node_;
  std::vector<FloatGate> gates_;
  FloatWeights projection_;
  bool projects_;
  Tensor bias_;
};

Outputs lstm_results(const Call& call, const Shapes& shapes) {
  if (shapes.empty()) fail("opfit has no kernel for an LSTM whose kernel_type is BASIC");
  Outputs results;
  Outputs states(call.inputs.size());
  for (const LstmInputs& at : lstm_directions(call.node)) {
    const bool in_floats = is_float(call.input(0).type());
    const auto rows = [&](std::size_t index) {
      const Tensor state = in_floats ? reals(call, index) : call.input(index);
      return state.reshaped({batch_of(call), state.size() / batch_of(call)});
    };
    LstmState state{rows(at.hidden), rows(at.cell())};
    const auto floats = in_floats ? std::make_optional<FloatLstm>(call, at) : std::nullopt;
    const Direction direction = at.extras == kAbsent
                                    ? Direction{}
                                    : direction_of(call, !results.empty(), kExtraLstmInput,
                                                   call.optional(at.extra(kOutputGate)) != nullptr);
    results.push_back(run_steps(call, direction, [&](const Tensor& x, const Tensor& extra) {
      floats ? floats->step(x, extra, state) : integer_lstm_step(call, at, x, state);
      return state.hidden;
    }));
    states[at.hidden] = state.hidden.reshaped(call.input(at.hidden).shape());
    states[at.cell()] = state.cell.reshaped(call.input(at.cell()).shape());
  }
  return with_states(call, results, states);
}

}  // namespace

void add_lstms(Entries& entries) {
  for (const std::string_view name :
       {"LSTM", "UNIDIRECTIONAL_SEQUENCE_LSTM", "BIDIRECTIONAL_SEQUENCE_LSTM"}) {
    entries.add<lstm_shapes, lstm_results>(
        name, {.roles = {kData, kWeights}, .growth = 2, .macs = recurrent_macs});
  }
}

}  // namespace opfit::ops::lite
