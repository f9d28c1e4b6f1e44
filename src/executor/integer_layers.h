// Quantized layers that run without a float tensor between their 8-bit ends.
#pragma once

#include <optional>
#include <span>

#include "analysis/layers.h"
#include "executor/step.h"

namespace opfit::executor {

struct IntegerLayer {
  Step step;
  std::span<const NodeId> remaining;  // the layer's last nodes, which the step does not cover
};

// Empty if the layer is to run node by node, as most QLinear operators do: they are integer
// already.
std::optional<IntegerLayer> in_integers(const Analysis& analysis, const Layer& layer);

}  // namespace opfit::executor
