#pragma once

#include "partition/plan.h"

namespace opfit {

// What the target's pieces hold, without tensors of unknown size.
struct Footprint {
  double weight_bytes = 0;
  double peak_bytes = 0;  // of the activations that are alive at once, in the model's order
};

Footprint target_footprint(const Layers& layers, const Plan& plan, DType assumed_type);

}  // namespace opfit
