#include "executor/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <ranges>
#include <utility>

#include "analysis/layers.h"
#include "base/error.h"
#include "executor/control_flow.h"
#include "executor/integer_layers.h"
#include "executor/refusal.h"
#include "model/container.h"

namespace opfit::executor {
namespace {

std::vector<Step> steps_of(const Analysis& analysis) {
  const Graph& graph = analysis.graph();
  std::vector<Step> steps;
  // A shared DequantizeLinear is in several layers, but need run only once.
  std::vector<bool> planned(graph.nodes().size());
  for (const Layer& layer : Layers(analysis)) {
    std::span<const NodeId> remaining = layer.nodes;
    if (std::optional<IntegerLayer> integer = in_integers(analysis, layer)) {
      steps.push_back(std::move(integer->step));
      remaining = integer->remaining;
    }
    for (const NodeId id : remaining) {
      if (planned[id]) continue;
      planned[id] = true;
      const Node& node = graph.node(id);
      steps.push_back(runs_a_body(analysis, node) ? body_step(analysis, node)
                                                  : operator_step(node));
    }
  }
  return steps;
}

// Shape arithmetic was folded on the strength of the inferred types, so a result that has another
// would make later ones silently wrong.
void require_as_inferred(const Step& step, std::span<const Type> expected, const Values& values) {
  for (std::size_t index = 0; index < expected.size(); ++index) {
    if (step.writes[index] == kAbsent) continue;
    const Tensor& result = values.at(step.writes[index]);
    if (conforms(result, expected[index])) continue;
    throw Error(
        fmt::format("the result is {}, but {} was inferred",
                    to_string(Type::of(result.type(), result.shape())), to_string(expected[index])),
        describe(*step.node),
        "If ONNX's checker accepts the model, report this as a fault in opfit.");
  }
}

}  // namespace

bool conforms(const Tensor& tensor, const Type& type) {
  if (container_of(type) == Container::kOptional) {
    return tensor.is_nothing() || conforms(tensor, content_of(type));
  }
  if (container_of(type) == Container::kSequence) {
    const auto is_item = [item = content_of(type)](const Tensor& x) { return conforms(x, item); };
    return tensor.is_sequence() && std::ranges::all_of(tensor.items(), is_item);
  }
  const auto fits = [](std::int64_t extent, const Dim& dim) {
    return dim.size.value_or(extent) == extent;
  };
  return type.container.empty() &&
         (type.element == DType::kUnknown || type.element == tensor.type()) &&
         (!type.dims || std::ranges::equal(tensor.shape(), *type.dims, fits));
}

Program::Program(const Analysis& analysis) : graph_(&analysis.graph()) {
  require_valid_nodes(analysis);
  for (Step& step : steps_of(analysis)) {
    for (const ValueId read : step.reads) keep_if_constant(analysis, read);
    std::vector<Type> expected;
    expected.reserve(step.writes.size());
    for (const ValueId write : step.writes) {
      expected.push_back(write == kAbsent ? Type{} : analysis.type(write));
    }
    stages_.push_back({.step = std::move(step), .expected = std::move(expected)});
  }
  for (const ValueId output : graph_->outputs()) keep_if_constant(analysis, output);
  plan_lifetimes();
}

void Program::keep_if_constant(const Analysis& analysis, ValueId value) {
  if (analysis.constants().contains(value) && !constants_.contains(value)) {
    constants_.emplace(value, analysis.constants().compute(value));
  }
}

void Program::plan_lifetimes() {
  std::vector<bool> used_later(graph_->values().size());
  for (const ValueId output : graph_->outputs()) used_later[output] = true;
  for (Stage& stage : stages_ | std::views::reverse) {
    for (const std::vector<ValueId>* values : {&stage.step.reads, &stage.step.writes}) {
      for (const ValueId value : *values) {
        if (value == kAbsent || used_later[value]) continue;
        used_later[value] = true;
        stage.retired.push_back(value);
      }
    }
  }
}

std::vector<Tensor> Program::run(std::span<const Tensor> inputs, std::span<const Tensor> captured,
                                 const StepObserver& observer) const {
  if (inputs.size() != graph_->inputs().size()) {
    throw Error(fmt::format("the graph takes {} values, but is given {}", graph_->inputs().size(),
                            inputs.size()));
  }
  Values values = constants_;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    values[graph_->inputs()[index]] = inputs[index];
  }
  for (std::size_t index = 0; index < captured.size(); ++index) {
    values[graph_->captures()[index].inner] = captured[index];
  }
  for (const Stage& stage : stages_) {
    const auto start = std::chrono::steady_clock::now();
    run_step(stage.step, values);
    require_as_inferred(stage.step, stage.expected, values);
    for (const ValueId value : stage.retired) values.erase(value);
    if (!observer) continue;
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    observer({*stage.step.node, stage.step.node->op,
              static_cast<std::size_t>(&stage - stages_.data()), stages_.size(), taken.count()});
  }
  std::vector<Tensor> outputs;
  for (const ValueId output : graph_->outputs()) outputs.push_back(values.at(output));
  return outputs;
}

}  // namespace opfit::executor
