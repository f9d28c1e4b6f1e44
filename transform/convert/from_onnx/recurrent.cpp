// RNN, GRU and LSTM, unrolled. TFLite's own keep their state from one run to the next.
#include <fmt/format.h>

#include <algorithm>

#include "core/ops/rearrange.h"
#include "transform/convert/from_onnx/rules.h"

namespace opfit::conversion::from_onnx {
namespace {

constexpr std::int64_t kMostUnrolledSteps = 1024;
constexpr std::size_t kBiasInput = 3;
constexpr std::size_t kLengthsInput = 4;
constexpr std::size_t kStateInput = 5;
constexpr std::size_t kCellInput = 6;
constexpr std::size_t kPeepholeInput = 7;

// One direction of a layer.
class Recurrence {
 public:
  Recurrence(Translator& from, std::int64_t direction, std::int64_t batch)
      : from_(from), out_(from.out), direction_(direction), size_(from.input(2).shape()[2]) {
    state = initial(kStateInput, batch);
    cell = initial(kCellInput, batch);
    const std::int64_t rows = from.input(2).shape()[1];
    const auto own = [&](std::size_t index, std::int64_t begin, std::int64_t count) {
      const Tensor part =
          ops::sliced(ops::sliced(from.setting(index), 0, direction, 1), 1, begin, count);
      return out_.constant(part.reshaped(ops::extents(part.shape(), 1, part.rank())));
    };
    const auto terms = [&](std::size_t index, std::int64_t begin, std::int64_t count) {
      const std::int64_t bias = (index == 2 ? rows : 0) + begin;
      return Terms{own(index, begin, count),
                   from.has(kBiasInput) ? own(kBiasInput, bias, count) : Held{}};
    };
    of_input_ = terms(1, 0, rows);
    const bool is_gated = from.layer().op == "GRU";
    of_state_ = terms(2, 0, is_gated ? 2 * size_ : rows);
    if (is_gated) of_reset_state_ = terms(2, 2 * size_, size_);
  }

  // For all steps at once.
  Held projected(const Held& x) { return applied(of_input_, x); }

  void advance(const Held& input) {
    if (from_.layer().op == "GRU") return advance_gated(input);
    const Held sums = out_.binary("ADD", input, applied(of_state_, state));
    if (from_.layer().op == "RNN") {
      state = out_.unary("TANH", sums);
      return;
    }
    const auto gate = [&](std::int64_t index) { return out_.unary("LOGISTIC", part(sums, index)); };
    cell = out_.binary("ADD", out_.binary("MUL", gate(2), cell),
                       out_.binary("MUL", gate(0), out_.unary("TANH", part(sums, 3))));
    state = out_.binary("MUL", gate(1), out_.unary("TANH", cell));
  }

  Held state;
  Held cell;

 private:
  struct Terms {
    Held weights;
    Held bias;
  };

  Held applied(const Terms& terms, const Held& x) {
    return dense(out_, x, terms.weights, terms.bias);
  }
  Held part(const Held& x, std::int64_t index) { return out_.sliced(x, 1, index * size_, size_); }

  Held initial(std::size_t index, std::int64_t batch) {
    if (!from_.has(index)) return out_.constant(Tensor(DType::kFloat32, {batch, size_}));
    const std::int64_t axis = from_.node().integer("layout", 0);
    return reshaped(out_.sliced(out_.as_floats(from_.input(index)), axis, direction_, 1),
                    {batch, size_});
  }

  void advance_gated(const Held& input) {
    const Held gates = out_.unary(
        "LOGISTIC",
        out_.binary("ADD", out_.sliced(input, 1, 0, 2 * size_), applied(of_state_, state)));
    const Held reset = from_.node().integer("linear_before_reset", 0) != 0
                           ? out_.binary("MUL", part(gates, 1), applied(of_reset_state_, state))
                           : applied(of_reset_state_, out_.binary("MUL", part(gates, 1), state));
    const Held fresh = out_.unary("TANH", out_.binary("ADD", part(input, 2), reset));
    state = out_.binary("ADD", fresh,
                        out_.binary("MUL", part(gates, 0), out_.binary("SUB", state, fresh)));
  }

  Translator& from_;
  LiteAssembly& out_;
  std::int64_t direction_;
  std::int64_t size_;
  Terms of_input_;
  Terms of_state_;
  Terms of_reset_state_;
};

void require_plain_recurrence(Translator& from, std::int64_t steps) {
  const Node& node = from.node();
  const std::vector<std::string> usual =
      node.op == "LSTM"  ? std::vector<std::string>{"Sigmoid", "Tanh", "Tanh"}
      : node.op == "GRU" ? std::vector<std::string>{"Sigmoid", "Tanh"}
                         : std::vector<std::string>{"Tanh"};
  const auto* stated = node.find<std::vector<std::string>>("activations");
  for (std::size_t at = 0; stated != nullptr && at < stated->size(); ++at) {
    if ((*stated)[at] != usual[at % usual.size()]) refuse(node.op + " with other activations");
  }
  const auto holds_only = [&](std::size_t index, double value) {
    return !from.has(index) || std::ranges::all_of(from.setting(index).to_doubles(),
                                                   [&](double one) { return one == value; });
  };
  if (node.attribute("clip") != nullptr || node.integer("input_forget", 0) != 0 ||
      !holds_only(kPeepholeInput, 0))
    refuse(node.op + " with a clip, peepholes or coupled gates");
  if (!holds_only(kLengthsInput, static_cast<double>(steps)))
    refuse(node.op + " with sequence_lens");
  if (steps < 1 || steps > kMostUnrolledSteps)
    refuse(fmt::format("{} of over {} steps", node.op, kMostUnrolledSteps),
           "Feed it in parts, with its state as an input.");
}

Held recurrent(Translator& from) {
  LiteAssembly& out = from.out;
  const bool is_batch_first = from.node().integer("layout", 0) != 0;
  const Order turn = is_batch_first ? Order{1, 0, 2} : Order{0, 1, 2};
  const Held x = out.transposed(out.as_floats(from.input(0)), turn);
  const std::int64_t steps = x.shape()[0];
  const std::int64_t batch = x.shape()[1];
  require_plain_recurrence(from, steps);
  Helds sequences;
  Helds states;
  Helds cells;
  for (std::int64_t direction = 0; direction < from.input(1).shape()[0]; ++direction) {
    Recurrence recurrence(from, direction, batch);
    const Held inputs = recurrence.projected(x);
    const bool is_backward = direction == 1 || from.node().text("direction", "") == "reverse";
    Helds sequence(steps);
    for (std::int64_t step = 0; step < steps; ++step) {
      const std::int64_t at = is_backward ? steps - 1 - step : step;
      recurrence.advance(reshaped(out.sliced(inputs, 0, at, 1), {batch, inputs.shape()[2]}));
      sequence[at] = with_rank(recurrence.state, 4);
    }
    sequences.push_back(out.concatenated(sequence, 0));
    states.push_back(with_rank(recurrence.state, 3));
    cells.push_back(with_rank(recurrence.cell, 3));
  }
  from.give(out.transposed(out.concatenated(states, 0), turn), 1);
  from.give(out.transposed(out.concatenated(cells, 0), turn), 2);
  return out.transposed(out.concatenated(sequences, 1),
                        is_batch_first ? Order{2, 0, 1, 3} : Order{0, 1, 2, 3});
}

}  // namespace

void add_recurrent_rules(Rules& rules) {
  for (const std::string_view op : {"RNN", "GRU", "LSTM"}) rules.emplace(op, recurrent);
}

}  // namespace opfit::conversion::from_onnx
