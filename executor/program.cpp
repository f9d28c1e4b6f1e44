#include "executor/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/analysis/buffer_schedule.h"
#include "core/analysis/bytes.h"
#include "core/base/error.h"
#include "core/base/stopwatch.h"
#include "executor/planning/half_floats.h"
#include "executor/planning/planner.h"
#include "executor/refusal.h"

namespace opfit::executor {
namespace {

// A place grows to whatever it is asked for, so a size need not be known.
double planned_bytes(const Type& type) {
  const auto elements = static_cast<double>(type.elements().value_or(0));
  return elements * bit_width(computed_type(type.element)) / 8;
}

bool is_a_view(const Step& step) {
  return !step.reads.empty() && !step.writes.empty() && step.writes[0] != kAbsent &&
         (step.home == Home::kFirstInput || only_reshapes(ops::traits_of(*step.node).plain()));
}

// Returns the buffers that the step takes from the workspace.
std::vector<std::size_t> add_step(BufferSchedule& schedule, const Step& step, std::size_t at) {
  std::vector<std::size_t> buffers;
  buffers.reserve(step.scratch.size());
  for (const Type& type : step.scratch)
    buffers.push_back(schedule.add(kAbsent, planned_bytes(type), at));
  if (step.home == Home::kWorkspace) {
    buffers.push_back(schedule.add(step.writes[0], planned_bytes(step.expected[0]), at));
  } else if (is_a_view(step) && schedule.buffer_of(step.reads[0]) != nullptr) {
    schedule.add_within(step.reads[0], step.writes[0], 0, at);
  }
  for (const std::vector<ValueId>* values : {&step.reads, &step.writes}) {
    for (const ValueId value : *values) {
      if (value != kAbsent) schedule.use(value, at);
    }
  }
  return buffers;
}

}  // namespace

Program::Program(const Analysis& analysis, const std::shared_ptr<Workspace>& workspace)
    : graph_(analysis.graph()), workspace_(workspace) {
  require_valid_nodes(analysis);
  for (Step& step : plan_steps(analysis, workspace)) {
    for (const ValueId read : step.reads) keep_if_constant(analysis, read);
    stages_.push_back({.step = std::move(step)});
  }
  for (const ValueId output : graph_.outputs()) {
    keep_if_constant(analysis, output);
    output_types_.push_back(analysis.type(output).element);
  }
  plan_buffers();
}

void Program::keep_if_constant(const Analysis& analysis, ValueId value) {
  if (value < graph_.values().size() && analysis.constants().contains(value) &&
      !constants_.contains(value)) {
    constants_.emplace(value, analysis.constants().compute(value));
  }
}

void Program::plan_buffers() {
  BufferSchedule schedule;
  for (std::size_t at = 0; at < stages_.size(); ++at)
    stages_[at].places = add_step(schedule, stages_[at].step, at);
  for (const ValueId output : graph_.outputs()) schedule.use(output, stages_.size());
  std::vector<std::vector<ValueId>> last_uses = schedule.last_uses(stages_.size());
  const std::vector<std::size_t> place_of = schedule.places();
  for (std::size_t at = 0; at < stages_.size(); ++at) {
    Stage& stage = stages_[at];
    stage.retired = std::move(last_uses[at]);
    for (std::size_t& place : stage.places) {
      place = place_of[place];
      places_ = std::max(places_, place + 1);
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
  Workspace::Frame frame(*workspace_, places_);
  for (const Stage& stage : stages_) {
    const Stopwatch clock;
    frame.choose(stage.places);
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
