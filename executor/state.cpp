#include "executor/state.h"

#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/model/tflite/operators.h"
#include "core/ops/call.h"
#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "core/ops/running.h"
#include "core/ops/tflite/operands.h"

namespace opfit::executor {
namespace {

// A handle is the bytes of its variable's name, so it means the same in each body and each piece.
Tensor handle_of(const Node& node) {
  const std::string_view container = node.text("container", "");
  const std::string name = fmt::format("{:?}{}", node.text("shared_name", ""),
                                       container.empty() ? "" : fmt::format(" in {:?}", container));
  return ops::vector_of(std::vector<std::uint8_t>(name.begin(), name.end()));
}

std::vector<Tensor> use_resource(const ops::Call& call, Variables& variables) {
  const bool assigns = call.node.op == "ASSIGN_VARIABLE";
  if (call.node.outputs.size() != (assigns ? 0 : 1))
    ops::fail("it has the wrong number of outputs");
  if (call.node.op == "VAR_HANDLE") return {handle_of(call.node)};
  const std::span<const std::byte> bytes = call.input(0).bytes();
  const std::string name(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (assigns) {
    variables.resources[name] = ops::copy_of(call.input(1));
    return {};
  }
  const auto found = variables.resources.find(name);
  if (found == variables.resources.end()) ops::fail("it reads a variable that was never assigned");
  return {found->second};
}

Tensor real_zeros(const Value& variable) {
  const std::optional<Shape> shape = variable.declared.shape();
  if (!shape) ops::fail("the variable '{}' has no shape", variable.name);
  return ops::expanded(
      ops::lite::real_zero(variable.declared.element, {.quantization = variable.quantization}),
      *shape);
}

}  // namespace

bool uses_a_resource(const Node& node) {
  return node.domain == tflite::kBuiltin &&
         is_one_of(node.op, {"VAR_HANDLE", "READ_VARIABLE", "ASSIGN_VARIABLE"});
}

Step state_step(const Node& node, const std::shared_ptr<Variables>& variables) {
  Step step = operator_step(node);
  step.compute = [&node, variables](ops::Inputs inputs) {
    return uses_a_resource(node) ? use_resource({node, inputs}, *variables)
                                 : ops::results_and_states(node, inputs);
  };
  return step;
}

Step with_variable_tensors(const Graph& graph, Step step,
                           const std::shared_ptr<Variables>& variables) {
  std::vector<std::pair<std::size_t, const Value*>> kept;  // by their places among the reads
  for (std::size_t index = 0; index < step.reads.size(); ++index) {
    const ValueId read = step.reads[index];
    if (read == kAbsent || graph.value(read).storage == Storage::kOrdinary) continue;
    kept.emplace_back(index, &graph.value(read));
    step.reads[index] = kAbsent;
  }
  if (kept.empty()) return step;
  step.compute = [compute = std::move(step.compute), kept, variables,
                  writes = step.writes.size()](ops::Inputs given) {
    std::vector inputs(given.begin(), given.end());
    for (const auto& [index, value] : kept) {
      Tensor& held = variables->tensors[value];
      if (held.is_nothing()) held = real_zeros(*value);
      inputs[index] = &held;
    }
    std::vector<Tensor> results = compute(inputs);
    for (const auto& [index, value] : kept) {
      if (writes + index < results.size() && !results[writes + index].is_nothing())
        variables->tensors[value] = ops::copy_of(results[writes + index]);
    }
    return results;
  };
  return step;
}

}  // namespace opfit::executor
