#pragma once

#include "inspector/verdicts.h"
#include "partition/plan.h"

namespace opfit {

// What the target's pieces hold, without tensors of unknown size.
struct Footprint {
  double weight_bytes = 0;
  // Of the activations that are alive at once, in the model's order. A fusion is one step, and
  // what stays inside it is never stored.
  double peak_bytes = 0;
  LayerId peak_layer = kAbsent;  // the first that needs so much
  // The first with an activation of unknown size, which makes the peak a lower bound.
  LayerId unsized_layer = kAbsent;
};

Footprint target_footprint(const Layers& layers, const Target& target, const Verdicts& verdicts,
                           const Plan& plan);

}  // namespace opfit
