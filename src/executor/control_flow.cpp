#include "executor/control_flow.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "base/error.h"
#include "executor/program.h"
#include "ops/call.h"
#include "ops/cast.h"
#include "ops/rearrange.h"

namespace opfit::executor {
namespace {

using ops::Call;
using ops::fail;
using ops::Integers;
using Tensors = std::vector<Tensor>;

// A step reads the node's inputs and then its captures, and a Body finds its own among them.
class Body {
 public:
  Body(const Analysis& outer, const Node& node, std::string_view attribute) {
    const Graph* graph = node.body(attribute);
    const Analysis* analysis = graph == nullptr ? nullptr : outer.body(*graph);
    if (analysis == nullptr) {
      failure_.emplace(std::string(attribute) + " is missing, or cannot be reached");
      return;
    }
    for (const Capture& capture : graph->captures()) {
      const auto found = std::ranges::find(node.captures, capture.outer);
      capture_slots_.push_back(node.inputs.size() + (found - node.captures.begin()));
    }
    for (const ValueId output : graph->outputs()) output_types_.push_back(analysis->type(output));
    try {
      program_ = std::make_shared<const Program>(*analysis);
    } catch (const Error& error) {
      failure_ = error;
    }
  }

  // Throws unless the body gives `count` results.
  Tensors run(const Call& call, const Tensors& inputs, std::size_t count) const {
    if (failure_) throw Error(*failure_);
    Tensors captured;
    captured.reserve(capture_slots_.size());
    for (const std::size_t slot : capture_slots_) captured.push_back(call.input(slot));
    Tensors results = program_->run(inputs, captured);
    if (results.size() != count) fail("the body gives {} results, not {}", results.size(), count);
    return results;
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
  std::optional<Error> failure_;
  std::vector<std::size_t> capture_slots_;
  std::vector<Type> output_types_;
};

bool is_true(const Tensor& condition) {
  ops::require_type(condition, DType::kBool, "the condition");
  return ops::real_of(condition, "the condition") != 0;
}

// What a loop carries from one iteration to the next, and what it collects from each.
struct Iterations {
  // The state starts as the inputs from `first` up to `end`.
  Iterations(const Call& call, std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index) state.push_back(call.input(index));
    if (call.node.outputs.size() < state.size()) fail("there are fewer outputs than states");
    collected.resize(call.node.outputs.size() - state.size());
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
  Iterations loop(call, 2, call.node.inputs.size());
  bool goes_on = condition == nullptr || is_true(*condition);
  for (std::int64_t trip = 0; trip < most && goes_on; ++trip) {
    Tensors inputs{ops::scalar(trip), ops::scalar(true)};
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

// Each scanned input with its steps on axis 0, in the order in which they are visited.
Tensors scanned_inputs(const Call& call, std::size_t first) {
  const std::size_t count = call.node.inputs.size() - first;
  const Integers axes = per_sequence(call.node, "scan_input_axes", count);
  const Integers reversed = per_sequence(call.node, "scan_input_directions", count);
  Tensors sequences;
  for (std::size_t index = 0; index < count; ++index) {
    const Tensor& x = call.input(first + index);
    const Tensor sequence = ops::with_axis_moved(x, ops::checked_axis(axes[index], x.rank()), 0);
    Integers order = ops::first_integers(sequence.shape().front());
    if (reversed[index] != 0) std::ranges::reverse(order);
    sequences.push_back(ops::taken(sequence, 0, order));
    if (sequence.shape().front() != sequences.front().shape().front()) {
      fail("the scanned inputs differ in length");
    }
  }
  return sequences;
}

Tensors run_scan(const Call& call, const Body& body) {
  const Node& node = call.node;
  const std::int64_t scanned = call.required_integer("num_scan_inputs");
  if (scanned < 1 || scanned > std::ssize(node.inputs)) fail("num_scan_inputs is {}", scanned);
  Iterations scan(call, 0, node.inputs.size() - scanned);
  const Tensors sequences = scanned_inputs(call, scan.state.size());
  for (std::int64_t step = 0; step < sequences.front().shape().front(); ++step) {
    Tensors inputs = scan.state;
    for (const Tensor& sequence : sequences) {
      const Shape element = ops::extents(sequence.shape(), 1, sequence.rank());
      inputs.push_back(ops::sliced(sequence, 0, step, 1).reshaped(element));
    }
    scan.record(body.run(call, inputs, node.outputs.size()));
  }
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

}  // namespace

bool runs_a_body(const Analysis& /*analysis*/, const Node& node) {
  // At opset 8, Scan was another operator, with a batch axis and sequence lengths.
  return node.is("If") || node.is("Loop") || (node.is("Scan") && node.opset >= 9);
}

Step body_step(const Analysis& analysis, const Node& node) {
  Step step{.node = &node, .reads = node.inputs, .writes = node.outputs};
  step.reads.insert(step.reads.end(), node.captures.begin(), node.captures.end());
  if (node.is("If")) {
    step.compute = [&node, then = Body(analysis, node, "then_branch"),
                    otherwise = Body(analysis, node, "else_branch")](ops::Inputs inputs) {
      const Call call{node, inputs};
      return (is_true(call.input(0)) ? then : otherwise).run(call, {}, node.outputs.size());
    };
  } else {
    step.compute = [&node, body = Body(analysis, node, "body")](ops::Inputs inputs) {
      return (node.is("Loop") ? run_loop : run_scan)({node, inputs}, body);
    };
  }
  return step;
}

}  // namespace opfit::executor
