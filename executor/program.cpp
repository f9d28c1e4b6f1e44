#include "executor/program.h"

#include <fmt/format.h>

#include <ranges>
#include <unordered_set>
#include <utility>

#include "core/base/error.h"
#include "core/base/stopwatch.h"
#include "executor/planning/half_floats.h"
#include "executor/planning/planner.h"
#include "executor/refusal.h"

namespace opfit::executor {

Program::Program(const Analysis& analysis, const std::shared_ptr<Workspace>& workspace)
    : graph_(analysis.graph()) {
  require_valid_nodes(analysis);
  for (Step& step : plan_steps(analysis, workspace)) {
    for (const ValueId read : step.reads) keep_if_constant(analysis, read);
    stages_.push_back({.step = std::move(step)});
  }
  for (const ValueId output : graph_.outputs()) {
    keep_if_constant(analysis, output);
    output_types_.push_back(analysis.type(output).element);
  }
  plan_lifetimes();
}

void Program::keep_if_constant(const Analysis& analysis, ValueId value) {
  if (value < graph_.values().size() && analysis.constants().contains(value) &&
      !constants_.contains(value)) {
    constants_.emplace(value, analysis.constants().compute(value));
  }
}

void Program::plan_lifetimes() {
  std::unordered_set<ValueId> used_later(graph_.outputs().begin(), graph_.outputs().end());
  for (Stage& stage : stages_ | std::views::reverse) {
    for (const std::vector<ValueId>* values : {&stage.step.reads, &stage.step.writes}) {
      for (const ValueId value : *values) {
        if (value != kAbsent && used_later.insert(value).second) stage.retired.push_back(value);
      }
    }
  }
}

std::vector<Tensor> Program::run(std::span<const Tensor> inputs, std::span<const Tensor> captured,
                                 const StepObserver& observer) const {
  if (inputs.size() != graph_.inputs().size()) {
    throw Error::refusal(fmt::format("the graph takes {} values, but is given {}",
                                     graph_.inputs().size(), inputs.size()));
  }
  Values values = constants_;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    values[graph_.inputs()[index]] = inputs[index];
  }
  for (std::size_t index = 0; index < captured.size(); ++index) {
    values[graph_.captures()[index].inner] = captured[index];
  }
  for (const Stage& stage : stages_) {
    const Stopwatch clock;
    run_step(stage.step, values);
    require_as_inferred(stage.step, values);
    for (const ValueId value : stage.retired) values.erase(value);
    if (!observer) continue;
    observer({*stage.step.node, stage.step.label, static_cast<std::size_t>(&stage - stages_.data()),
              stages_.size(), clock.seconds()});
  }
  std::vector<Tensor> outputs;
  for (const ValueId output : graph_.outputs()) {
    outputs.push_back(in_stored_type(values.at(output), output_types_[outputs.size()]));
  }
  return outputs;
}

}  // namespace opfit::executor
