// A Head is the start of a fused step: a node that a kernel computes, and on whose results a chain
// is run as they are made.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/analysis/layers.h"
#include "executor/planning/chain_builder.h"

namespace opfit::executor {

// One run of a fused step.
struct FusedRun {
  Workspace& workspace;
  ops::Inputs inputs;  // the head's reads
  const kernels::Chain& chain;
  // Makes the step's result, of that shape in the chain's layout. Call it once.
  std::function<kernels::ChainData(const Shape&)> make_result;
};

struct Head {
  ChainBuilder builder;  // whose result is that of the layer's node
  std::vector<ChainBuilder::Argument> reads;
  bool takes_integers = false;  // rather than the results of the layer's dequantizers
  std::function<void(const FusedRun&)> run;
};

// Each gives nothing for a layer that its kernels do not compute.
std::optional<Head> product_head(const Schedule& schedule, const Layer& layer);
std::optional<Head> mean_head(const Schedule& schedule, const Layer& layer);

}  // namespace opfit::executor
