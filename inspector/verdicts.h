// What a target makes of each layer on its own merits. Verdicts do not depend on placement.
//
// Invariant: no member of a fusion has a refusal.
#pragma once

#include <vector>

#include "core/analysis/layers.h"
#include "inspector/reason.h"
#include "targets/target.h"

namespace opfit {

struct Verdicts {
  std::vector<std::vector<Reason>> refusals;  // by layer; empty where the target takes it
  std::vector<bool> blocked;                  // by layer: whether the fallback cannot run it either
  query::Fusions fusions;
  // From rules that warn or raise an error. They only matter for layers that end up on the target.
  std::vector<Finding> findings;
  DType assumed_type = DType::kUnknown;  // set when a float model is judged as if it were quantized

  query::Scope scope(const Layers& layers) const { return {&layers, assumed_type, &fusions}; }
};

Verdicts judge(const Layers& layers, const Target& target);

}  // namespace opfit
