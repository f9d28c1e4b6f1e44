#include "executor/layer_run.h"

#include <utility>

#include "executor/planning/planner.h"
#include "executor/refusal.h"

namespace opfit {

LayerRun::LayerRun(const Layers& layers, const std::vector<Tensor>& inputs, int threads,
                   RoundingHook rounding)
    : layers_(layers),
      rounding_(std::move(rounding)),
      schedule_(layers.analysis(), std::make_shared<executor::Workspace>(threads),
                [this](ValueId constant) { return rounded(constant, value(constant)); }) {
  executor::require_kernels(layers.analysis());
  executor::require_valid_nodes(layers.analysis());
  for (std::size_t index = 0; index < inputs.size(); ++index)
    alive_[layers.graph().inputs()[index]] = inputs[index];
}

LayerId LayerRun::step() {
  if (next_ > 0) forget_what_ended_with(next_ - 1);
  executor::Values own;
  for (const executor::Step& step : executor::plan_layer(layers_, next_, schedule_)) {
    for (const ValueId read : step.reads) {
      if (read != kAbsent && !own.contains(read)) own[read] = rounded(read, value(read));
    }
    run_step(step, own);
    require_as_inferred(step, own);
  }
  for (const Operand& output : layers_[next_].outputs) {
    if (output.value != kAbsent) alive_[output.value] = rounded(output.value, own.at(output.value));
  }
  return next_++;
}

Tensor LayerRun::value(ValueId value) const {
  const Constants& constants = layers_.analysis().constants();
  return constants.contains(value) ? constants.compute(value) : alive_.at(value);
}

Tensor LayerRun::rounded(ValueId value, Tensor tensor) const {
  if (!rounding_) return tensor;
  return rounding_(next_, value, std::move(tensor));
}

void LayerRun::forget_what_ended_with(LayerId id) {
  const auto forget_if_ended = [&](ValueId value) {
    if (value == kAbsent || layers_.is_graph_output(value) || layers_.producer(value) == kAbsent)
      return;
    const std::span<const LayerId> readers = layers_.readers(value);
    if (readers.empty() || readers.back() == id) alive_.erase(value);
  };
  for (const ValueId read : layers_[id].reads) forget_if_ended(read);
  for (const Operand& output : layers_[id].outputs) forget_if_ended(output.value);
}

}  // namespace opfit
