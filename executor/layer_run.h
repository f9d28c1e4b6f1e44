#pragma once

#include <functional>
#include <vector>

#include "core/analysis/layers.h"
#include "executor/planning/schedule.h"

namespace opfit {

// Stands in for other arithmetic than the CPU's: it is given each value that a layer reads or
// writes, constants too, and returns the tensor to go on with, of the same type and shape.
using RoundingHook = std::function<Tensor(LayerId, ValueId, Tensor)>;

// One run that stops after each layer, so that its results can be looked at. Layers are not fused,
// and a layer's weights are in memory only while it runs.
class LayerRun {
 public:
  // `layers` are analysed for running with the shapes of `inputs`, and must outlive the run.
  // Throws if a node is invalid or has no kernel.
  LayerRun(const Layers& layers, const std::vector<Tensor>& inputs, int threads,
           RoundingHook rounding = {});
  LayerRun(const LayerRun&) = delete;
  LayerRun& operator=(const LayerRun&) = delete;

  // Runs the next layer, and returns it.
  LayerId step();
  // A result of the layer that ran last, an input or output of the graph, or a constant.
  Tensor value(ValueId value) const;

 private:
  Tensor rounded(ValueId value, Tensor tensor) const;

  const Layers& layers_;
  RoundingHook rounding_;
  executor::Schedule schedule_;
  std::vector<std::vector<ValueId>> last_uses_;  // by layer
  executor::Values alive_;
  LayerId next_ = 0;
};

}  // namespace opfit
