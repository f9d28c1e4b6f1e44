#include "executor/control_flow.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "core/base/attempt.h"
#include "core/model/schema.h"
#include "core/ops/call.h"
#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "executor/program.h"

namespace opfit::executor {
namespace {

using ops::Call;
using ops::fail;
using ops::Integers;
using Tensors = std::vector<Tensor>;

// A step reads the node's inputs and then its captures, and a Body finds its own among them.
class Body {
 public:
  Body(const Analysis& outer, const Node& node, std::string_view attribute,
       const std::shared_ptr<Workspace>& workspace) {
    const Graph* graph = node.body(attribute);
    const Analysis* analysis = graph == nullptr ? nullptr : outer.body(*graph);
    if (analysis == nullptr) {
      refusal_ = Error::refusal(std::string(attribute) + " is missing, or cannot be reached");
      return;
    }
    for (const Capture& capture : graph->captures()) {
      const auto found = std::ranges::find(node.captures, capture.outer);
      capture_slots_.push_back(node.inputs.size() + (found - node.captures.begin()));
    }
    for (const ValueId input : graph->inputs()) input_types_.push_back(analysis->type(input));
    for (const ValueId output : graph->outputs()) output_types_.push_back(analysis->type(output));
    // A body that is never reached need not be able to run.
    refusal_ = refusal_of([&] { program_ = std::make_shared<Program>(*analysis, workspace); });
  }

  // Throws unless the body gives `count` results.
  Tensors run(const Call& call, const Tensors& inputs, std::size_t count) const {
    if (refusal_) throw Error(*refusal_);
    Tensors captured;
    captured.reserve(capture_slots_.size());
    for (const std::size_t slot : capture_slots_) captured.push_back(call.input(slot));
    Tensors results = program_->run(inputs, captured);
    if (results.size() != count) fail("the body gives {} results, not {}", results.size(), count);
    return results;
  }

  // Exporters declare a loop's counter and condition as scalars or as vectors of one.
  Tensor as_input(std::size_t index, const Tensor& scalar) const {
    const bool is_single = index < input_types_.size() && input_types_[index].elements() == 1;
    return is_single ? scalar.reshaped(*input_types_[index].shape()) : scalar;
  }

  // The results that output `index` gave, along a new `axis`.
  Tensor stack(const Tensors& results, std::size_t index, std::int64_t axis) const {
    if (!results.empty()) {
      return ops::stacked(results, ops::checked_axis(axis, results.front().rank() + 1));
    }
    const Type type = index < output_types_.size() ? output_types_[index] : Type{};
    Shape shape;
    for (const Dim& dim : type.dims.value_or(Dims{})) shape.push_back(dim.size.value_or(0));
    shape.insert(shape.begin() + ops::checked_axis(axis, std::ssize(shape) + 1), 0);
    return {type.element, shape};
  }

 private:
  std::shared_ptr<const Program> program_;
  std::optional<Error> refusal_;
  std::vector<std::size_t> capture_slots_;
  std::vector<Type> input_types_;
  std::vector<Type> output_types_;
};

bool is_true(const Tensor& condition) {
  ops::require_type(condition, DType::kBool, "the condition");
  return ops::real_of(condition, "the condition") != 0;
}

Tensors inputs_of(const Call& call, std::size_t first, std::size_t end) {
  Tensors inputs;
  for (std::size_t index = first; index < end; ++index) inputs.push_back(call.input(index));
  return inputs;
}

// What a loop carries from one iteration to the next, and what it collects from each.
struct Iterations {
  Iterations(const Node& node, Tensors initial) : state(std::move(initial)) {
    if (node.outputs.size() < state.size()) fail("there are fewer outputs than states");
    collected.resize(node.outputs.size() - state.size());
  }

  void record(std::span<const Tensor> results) {
    std::ranges::copy(results.first(state.size()), state.begin());
    for (std::size_t index = 0; index < collected.size(); ++index) {
      collected[index].push_back(results[state.size() + index]);
    }
  }

  Tensors state;
  std::vector<Tensors> collected;
};

Tensors run_loop(const Call& call, const Body& body) {
  const Tensor* limit = call.optional(0);
  const Tensor* condition = call.optional(1);
  const std::int64_t most =
      limit == nullptr ? INT64_MAX : ops::integer_of(*limit, "the trip count");
  Iterations loop(call.node, inputs_of(call, 2, call.node.inputs.size()));
  bool goes_on = condition == nullptr || is_true(*condition);
  for (std::int64_t trip = 0; trip < most && goes_on; ++trip) {
    Tensors inputs{body.as_input(0, ops::scalar(trip)), body.as_input(1, ops::scalar(true))};
    inputs.insert(inputs.end(), loop.state.begin(), loop.state.end());
    const Tensors results = body.run(call, inputs, 1 + call.node.outputs.size());
    // ONNX ignores the body's condition in a counted loop. With no count it is the only way out.
    if (condition != nullptr || limit == nullptr) goes_on = is_true(results.front());
    loop.record(std::span(results).subspan(1));
  }
  Tensors outputs = loop.state;
  for (const Tensors& results : loop.collected) {
    outputs.push_back(body.stack(results, 1 + outputs.size(), 0));
  }
  return outputs;
}

Integers per_sequence(const Node& node, std::string_view attribute, std::size_t count) {
  Integers values = node.integers(attribute);
  if (values.empty()) values.resize(count);
  if (values.size() != count) fail("{} must hold {} values", attribute, count);
  return values;
}

Tensor slice_at(const Tensor& x, std::int64_t index) {
  return ops::sliced(x, 0, index, 1).reshaped(ops::extents(x.shape(), 1, x.rank()));
}

std::size_t scanned_count(const Node& node, std::int64_t most) {
  const std::int64_t scanned = node.integer("num_scan_inputs", 0);
  if (scanned < 1 || scanned > most) fail("num_scan_inputs is {}", scanned);
  return scanned;
}

std::int64_t common_length(std::span<const Tensor> tensors) {
  for (const Tensor& tensor : tensors) {
    ops::require_rank_from(tensor, 1, "a scanned input");
    if (tensor.shape().front() != tensors.front().shape().front()) {
      fail("the scanned inputs differ in length");
    }
  }
  return tensors.front().shape().front();
}

// `inputs` are the states, then one sequence for each of `reversed`, with its steps on axis 0.
Iterations scan_steps(const Call& call, const Body& body, const Tensors& inputs,
                      const Integers& reversed, std::int64_t steps) {
  const std::span<const Tensor> sequences = std::span(inputs).last(reversed.size());
  Iterations scan(call.node, {inputs.begin(), inputs.end() - std::ssize(reversed)});
  for (std::int64_t step = 0; step < steps; ++step) {
    Tensors given = scan.state;
    for (std::size_t index = 0; index < sequences.size(); ++index) {
      given.push_back(slice_at(sequences[index], reversed[index] != 0 ? steps - 1 - step : step));
    }
    scan.record(body.run(call, given, call.node.outputs.size()));
  }
  return scan;
}

Tensors run_scan(const Call& call, const Body& body) {
  const Node& node = call.node;
  const std::size_t scanned = scanned_count(node, std::ssize(node.inputs));
  Tensors inputs = inputs_of(call, 0, node.inputs.size());
  const std::span<Tensor> sequences = std::span(inputs).last(scanned);
  const Integers input_axes = per_sequence(node, "scan_input_axes", scanned);
  for (std::size_t index = 0; index < scanned; ++index) {
    Tensor& x = sequences[index];
    x = ops::with_axis_moved(x, ops::checked_axis(input_axes[index], x.rank()), 0);
  }
  Iterations scan =
      scan_steps(call, body, inputs, per_sequence(node, "scan_input_directions", scanned),
                 common_length(sequences));
  const std::size_t count = scan.collected.size();
  const Integers axes = per_sequence(node, "scan_output_axes", count);
  const Integers reversed = per_sequence(node, "scan_output_directions", count);
  Tensors outputs = scan.state;
  for (std::size_t index = 0; index < count; ++index) {
    if (reversed[index] != 0) std::ranges::reverse(scan.collected[index]);
    outputs.push_back(body.stack(scan.collected[index], outputs.size(), axes[index]));
  }
  return outputs;
}

// One row of a batched scan. Its collected outputs are filled up with zeros after `length` steps.
Tensors scan_row(const Call& call, const Body& body, const Tensors& inputs, std::size_t scanned,
                 std::optional<std::int64_t> length) {
  const std::int64_t most = common_length(std::span(inputs).last(scanned));
  const std::int64_t steps = length.value_or(most);
  if (steps < 1 || steps > most)
    fail("a sequence has {} steps, but must have 1 to {}", steps, most);
  Iterations scan =
      scan_steps(call, body, inputs, per_sequence(call.node, "directions", scanned), steps);
  Tensors outputs = scan.state;
  for (Tensors& results : scan.collected) {
    results.resize(most, Tensor(results.front().type(), results.front().shape()));
    outputs.push_back(ops::stacked(results, 0));
  }
  return outputs;
}

// At opset 8, Scan has a batch axis in front, and a length for each row.
Tensors run_batched_scan(const Call& call, const Body& body) {
  const Node& node = call.node;
  const std::size_t scanned = scanned_count(node, std::ssize(node.inputs) - 1);
  const Tensors inputs = inputs_of(call, 1, node.inputs.size());
  const std::int64_t batch = common_length(inputs);
  if (batch == 0) fail("the batch is empty");
  const std::optional<Integers> lengths = call.list("sequence_lens", 0);
  if (lengths && std::ssize(*lengths) != batch) fail("sequence_lens must hold {} lengths", batch);
  Iterations rows(node, {});
  for (std::int64_t row = 0; row < batch; ++row) {
    Tensors given;
    for (const Tensor& input : inputs) given.push_back(slice_at(input, row));
    rows.record(scan_row(call, body, given, scanned,
                         lengths ? std::optional((*lengths)[row]) : std::nullopt));
  }
  Tensors outputs;
  for (const Tensors& results : rows.collected) outputs.push_back(ops::stacked(results, 0));
  return outputs;
}

Tensors run_sequence_map(const Call& call, const Body& body) {
  if (!call.input(0).is_sequence()) fail("the first input must be a sequence");
  const std::size_t length = call.input(0).items().size();
  const Tensors inputs = inputs_of(call, 0, call.node.inputs.size());
  const auto differs = [&](const Tensor& x) {
    return x.is_sequence() && x.items().size() != length;
  };
  if (std::ranges::any_of(inputs, differs)) fail("the sequences differ in length");
  Iterations map(call.node, {});
  for (std::size_t index = 0; index < length; ++index) {
    Tensors given;
    for (const Tensor& x : inputs) given.push_back(x.is_sequence() ? x.items()[index] : x);
    map.record(body.run(call, given, call.node.outputs.size()));
  }
  Tensors outputs;
  for (Tensors& results : map.collected) outputs.push_back(Tensor::sequence(std::move(results)));
  return outputs;
}

Tensors run_repeatedly(const Call& call, const Body& body) {
  if (call.node.is("Loop")) return run_loop(call, body);
  if (call.node.is("SequenceMap")) return run_sequence_map(call, body);
  return call.node.opset < 9 ? run_batched_scan(call, body) : run_scan(call, body);
}

bool have_same_elements(const Tensor& a, const Tensor& b) {
  return a.shape() == b.shape() &&
         (a.bytes().data() == b.bytes().data() || std::ranges::equal(a.bytes(), b.bytes()));
}

Tensors run_while(const Call& call, const Body& condition, const Body& body) {
  Tensors state = inputs_of(call, 0, call.inputs.size());
  while (is_true(condition.run(call, state, 1)[0])) {
    Tensors next = body.run(call, state, call.node.outputs.size());
    if (!call.node.has_state && std::ranges::equal(next, state, have_same_elements))
      fail("its body changes nothing, so the loop would never end");
    state = std::move(next);
  }
  return state;
}

// TFLite's bodies capture nothing, and are given the node's inputs.
Compute tflite_bodies(const Analysis& analysis, const Node& node,
                      const std::shared_ptr<Workspace>& workspace) {
  const auto body_of = [&](std::string_view role) {
    return Body(analysis, node, fmt::format("{}_subgraph_index", role), workspace);
  };
  if (node.op == "WHILE") {
    return [&node, condition = body_of("cond"), body = body_of("body")](ops::Inputs inputs) {
      return run_while({node, inputs}, condition, body);
    };
  }
  if (node.op == "IF") {
    return [&node, then = body_of("then"), otherwise = body_of("else")](ops::Inputs inputs) {
      const Call call{node, inputs};
      return (is_true(call.input(0)) ? then : otherwise)
          .run(call, inputs_of(call, 1, inputs.size()), node.outputs.size());
    };
  }
  if (node.op == "CALL_ONCE") {
    return [&node, body = body_of("init"), variables = workspace->variables](ops::Inputs inputs) {
      const Graph* graph = node.body("init_subgraph_index");
      if (!variables->initialised.contains(graph)) body.run({node, inputs}, {}, 0);
      variables->initialised.insert(graph);
      return Tensors(node.outputs.size());
    };
  }
  return [&node, body = body_of("decomposition")](ops::Inputs inputs) {
    const Call call{node, inputs};
    return body.run(call, inputs_of(call, 0, inputs.size()), node.outputs.size());
  };
}

bool is_control_flow(const Node& node) { return ops::traits_of(node).is(ops::kControlFlow); }

Step function_step(const Analysis& analysis, const Node& node,
                   const std::shared_ptr<Workspace>& workspace) {
  Step step{.node = &node, .reads = node.inputs, .writes = node.outputs, .halves = Halves::kAsHeld};
  std::erase(step.reads, kAbsent);
  std::erase(step.writes, kAbsent);
  const Graph body = function_of(analysis, node);
  naming(node, [&] {
    auto program = std::make_shared<const Program>(analyse(body, {}, Purpose::kRunning), workspace);
    step.compute = [function = std::move(program)](ops::Inputs inputs) {
      Tensors given;
      for (const Tensor* input : inputs) given.push_back(*input);
      return function->run(given);
    };
  });
  return step;
}

}  // namespace

bool runs_as_function(const Node& node) {
  return !node.is_tflite() && !ops::implements(node) && !is_control_flow(node) &&
         has_function_body(node);
}

Graph function_of(const Analysis& analysis, const Node& node) {
  std::vector<Type> types;
  types.reserve(node.inputs.size());
  for (const ValueId input : node.inputs) {
    types.push_back(input == kAbsent ? Type{} : analysis.type(input));
  }
  return naming(node, [&] { return function_body(node, types); });
}

bool runs_a_body(const Node& node) { return is_control_flow(node) || runs_as_function(node); }

Step body_step(const Analysis& analysis, const Node& node,
               const std::shared_ptr<Workspace>& workspace) {
  if (!is_control_flow(node)) return function_step(analysis, node, workspace);
  Step step{
      .node = &node, .reads = node.inputs, .writes = node.outputs, .halves = Halves::kRounded};
  step.reads.insert(step.reads.end(), node.captures.begin(), node.captures.end());
  if (node.is_tflite()) {
    step.compute = tflite_bodies(analysis, node, workspace);
  } else if (node.is("If")) {
    step.compute = [&node, then = Body(analysis, node, "then_branch", workspace),
                    otherwise =
                        Body(analysis, node, "else_branch", workspace)](ops::Inputs inputs) {
      const Call call{node, inputs};
      return (is_true(call.input(0)) ? then : otherwise).run(call, {}, node.outputs.size());
    };
  } else {
    step.compute = [&node, body = Body(analysis, node, "body", workspace)](ops::Inputs inputs) {
      return run_repeatedly({node, inputs}, body);
    };
  }
  return step;
}

}  // namespace opfit::executor
