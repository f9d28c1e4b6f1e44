#include "core/analysis/inference/control_flow.h"

#include <algorithm>

#include "core/base/attempt.h"
#include "core/base/transformed.h"
#include "core/model/tflite/operators.h"
#include "core/model/type.h"
#include "core/ops/call.h"

namespace opfit {
namespace {

using Types = std::vector<Type>;

Types input_types(const InputFacts& inputs, std::size_t first) {
  Types types;
  for (std::size_t index = first; index < inputs.size(); ++index) {
    types.push_back(inputs.type(index) != nullptr ? *inputs.type(index) : Type{});
  }
  return types;
}

void require_ends(const Graph& body, std::size_t inputs, std::size_t outputs) {
  if (body.inputs().size() != inputs)
    ops::fail("its body has {} inputs, but should have {}", body.inputs().size(), inputs);
  if (body.outputs().size() != outputs)
    ops::fail("its body has {} outputs, but should have {}", body.outputs().size(), outputs);
}

Types infer_if(const Node& node, const InputFacts& inputs, const BodyInference& infer) {
  const auto branch = [&](const Graph& body) {
    require_ends(body, 0, node.outputs.size());
    return infer(body, {});
  };
  Types then_types = branch(*node.body("then_branch"));
  const Types else_types = branch(*node.body("else_branch"));
  if (const Graph* taken = taken_branch(node, inputs)) {
    return taken == node.body("then_branch") ? then_types : else_types;
  }
  std::ranges::transform(then_types, else_types, then_types.begin(), either);
  return then_types;
}

bool covers(const Type& claimed, const Type& seen) {
  if (claimed == seen) return true;
  return claimed.element == seen.element && either(claimed, seen) == claimed;
}

Type loosened(const Type& state, StateShapes known) {
  if (known == StateShapes::kWhole || state.container == tflite::kResource ||
      state.container == tflite::kVariant)
    return state;
  if (known == StateShapes::kRanks && state.dims) return {state.element, Dims(state.dims->size())};
  return either(state, Type{});
}

// State may change its extents from one round to the next, or even its rank. Only what lasts is
// claimed.
Types infer_rounds(const Graph& body, Types& given, std::size_t first_state_in,
                   std::size_t first_state_out, std::size_t states, const BodyInference& infer,
                   ReshapingBodies& reshaping) {
  const std::span<Type> state = std::span(given).subspan(first_state_in, states);
  while (true) {
    const StateShapes known = reshaping[&body];
    for (Type& type : state) type = loosened(type, known);
    Types results = infer(body, given);
    if (known == StateShapes::kNone ||
        std::ranges::equal(state, std::span(results).subspan(first_state_out, states), covers)) {
      return results;
    }
    reshaping[&body] = known == StateShapes::kWhole ? StateShapes::kRanks : StateShapes::kNone;
  }
}

Type stacked(Type type, std::int64_t axis, const Dim& length) {
  if (!type.dims) return type;
  const std::int64_t rank = std::ssize(*type.dims) + 1;
  if (axis < -rank || axis >= rank) ops::fail("it cannot stack along axis {}", axis);
  type.dims->insert(type.dims->begin() + (axis < 0 ? axis + rank : axis), length);
  return type;
}

Types infer_loop(const Node& node, const InputFacts& inputs, const BodyInference& infer,
                 ReshapingBodies& reshaping) {
  const Graph& body = *node.body("body");
  Types given = input_types(inputs, 0);
  given.resize(std::max<std::size_t>(given.size(), 2));
  const std::size_t states = given.size() - 2;
  require_ends(body, given.size(), 1 + std::max(states, node.outputs.size()));
  for (const auto& [index, element] : {std::pair{0, DType::kInt64}, std::pair{1, DType::kBool}}) {
    given[index] = {element, body.value(body.inputs()[index]).declared.dims};
  }
  const Types results = infer_rounds(body, given, 2, 1, states, infer, reshaping);
  Types outputs;
  for (std::size_t index = 0; index < node.outputs.size(); ++index) {
    outputs.push_back(index < states ? given[2 + index] : stacked(results[1 + index], 0, {}));
  }
  return outputs;
}

std::int64_t axis_at(const Node& node, std::string_view name, std::size_t index) {
  const Shape axes = node.integers(name);
  return index < axes.size() ? axes[index] : 0;
}

// Removes the axis, and notes its extent unless that is known already.
void take_axis(Type& type, std::int64_t axis, Dim& extent) {
  if (!type.dims) return;
  Dims& dims = *type.dims;
  if (axis < -std::ssize(dims) || axis >= std::ssize(dims)) {
    ops::fail("it cannot scan axis {} of {}", axis, to_string(dims));
  }
  const auto at = dims.begin() + (axis < 0 ? axis + std::ssize(dims) : axis);
  if (!extent.size) extent = *at;
  dims.erase(at);
}

Types infer_scan(const Node& node, const InputFacts& inputs, const BodyInference& infer,
                 ReshapingBodies& reshaping) {
  const Graph& body = *node.body("body");
  const bool is_batched = node.opset < 9;
  Types given = input_types(inputs, is_batched ? 1 : 0);
  const std::int64_t scanned = node.integer("num_scan_inputs", 0);
  if (scanned < 1 || scanned > std::ssize(given)) ops::fail("num_scan_inputs is {}", scanned);
  const std::size_t states = given.size() - scanned;
  require_ends(body, given.size(), std::max(states, node.outputs.size()));
  Dim batch;
  Dim length;
  for (std::size_t index = 0; index < given.size(); ++index) {
    if (is_batched) take_axis(given[index], 0, batch);
    if (index >= states)
      take_axis(given[index], axis_at(node, "scan_input_axes", index - states), length);
  }
  Types outputs = infer_rounds(body, given, 0, 0, states, infer, reshaping);
  outputs.resize(node.outputs.size());
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    outputs[index] =
        index < states
            ? given[index]
            : stacked(outputs[index], axis_at(node, "scan_output_axes", index - states), length);
    if (is_batched) outputs[index] = stacked(outputs[index], 0, batch);
  }
  return outputs;
}

Types infer_sequence_map(const Node& node, const InputFacts& inputs, const BodyInference& infer) {
  const Graph& body = *node.body("body");
  Types given = input_types(inputs, 0);
  require_ends(body, given.size(), node.outputs.size());
  std::ranges::transform(given, given.begin(), content_of);
  Types outputs = infer(body, given);
  std::ranges::transform(outputs, outputs.begin(), sequence_of);
  return outputs;
}

void require_elements(const Graph& body, std::span<const ValueId> ends, const Types& types) {
  for (std::size_t index = 0; index < ends.size(); ++index) {
    const Value& end = body.value(ends[index]);
    if (end.declared.element == types[index].element &&
        end.declared.container == types[index].container)
      continue;
    ops::fail("its body's '{}' is {}, but should be {}", end.name, to_string(end.declared),
              to_string(types[index]));
  }
}

const Graph& fitting_body(const Node& node, std::string_view name, const Types& inputs,
                          const Types& outputs) {
  const Graph* body = node.body(name);
  if (body == nullptr) ops::fail("it has no {}", name);
  require_ends(*body, inputs.size(), outputs.size());
  require_elements(*body, body->inputs(), inputs);
  require_elements(*body, body->outputs(), outputs);
  return *body;
}

}  // namespace

Types infer_tflite_bodies(const Node& node, const InputFacts& inputs, const BodyInference& infer,
                          ReshapingBodies& reshaping) {
  const Types results = transformed(node.stated->outputs, &StatedTensor::type);
  Types given = input_types(inputs, node.op == "IF" ? 1 : 0);
  if (node.op == "IF") {
    if (node.input(0) == kAbsent) ops::fail("it lacks a condition");
    Types types = infer(fitting_body(node, "then_subgraph_index", given, results), given);
    const Types others = infer(fitting_body(node, "else_subgraph_index", given, results), given);
    std::ranges::transform(types, others, types.begin(), either);
    return types;
  }
  if (node.op == "WHILE") {
    const Graph& body = fitting_body(node, "body_subgraph_index", given, results);
    fitting_body(node, "body_subgraph_index", given, given);
    const Graph& condition = fitting_body(node, "cond_subgraph_index", given, {{DType::kBool}});
    infer_rounds(body, given, 0, 0, given.size(), infer, reshaping);
    infer(condition, given);
    return given;
  }
  if (node.op == "STABLEHLO_COMPOSITE")
    return infer(fitting_body(node, "decomposition_subgraph_index", given, results), given);
  if (node.op == "CALL_ONCE") fitting_body(node, "init_subgraph_index", {}, {});
  for (const Graph* body : node.bodies())
    infer(*body, transformed(body->inputs(), [&](ValueId id) { return body->value(id).declared; }));
  return {};
}

const Graph* taken_branch(const Node& node, const InputFacts& inputs) {
  const std::optional<Tensor> condition = node.is("If") ? inputs.constant(0) : std::nullopt;
  if (!condition || condition->size() != 1 || condition->type() != DType::kBool) return nullptr;
  return node.body(condition->values<bool>()[0] ? "then_branch" : "else_branch");
}

Inference infer_control_flow(const Node& node, const InputFacts& inputs, const BodyInference& infer,
                             ReshapingBodies& reshaping) {
  if (std::string fault = verify(node); !fault.empty())
    return Inference::invalid(node, std::move(fault));
  Inference result{std::vector<Type>(node.outputs.size())};
  const std::optional<Error> refusal = refusal_of([&] {
    if (node.is("If")) result.outputs = infer_if(node, inputs, infer);
    if (node.is("Loop")) result.outputs = infer_loop(node, inputs, infer, reshaping);
    if (node.is("Scan")) result.outputs = infer_scan(node, inputs, infer, reshaping);
    if (node.is("SequenceMap")) result.outputs = infer_sequence_map(node, inputs, infer);
  });
  if (refusal) result.fault = Fault{refusal->what()};
  return result;
}

}  // namespace opfit
