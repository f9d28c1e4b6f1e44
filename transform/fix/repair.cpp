#include "transform/fix/repair.h"

#include "inspector/blocking.h"

namespace opfit::rewrites {

// A blocked node hides the types behind it, so one repair may bring the next to light.
Outcome repaired(TrialPtr trial, const std::vector<const Rewrite*>& allowed) {
  constexpr int kMostRepairRounds = 64;
  Outcome outcome{{}, std::move(trial)};
  for (const Rewrite* rewrite : allowed) {
    if (rewrite->kind != Rewrite::Kind::kRepair) continue;
    for (int round = 0; round < kMostRepairRounds; ++round) {
      Step step{rewrite};
      for (const Site& site : sites_of(*rewrite, outcome.trial->subject))
        step.variants.emplace(outcome.trial->subject.name(site.result), 0);
      if (step.variants.empty()) break;
      extend(outcome, step);
    }
  }
  return outcome;
}

LayerId first_invalid_layer(const Layers& layers) {
  for (LayerId id = 0; id < layers.size(); ++id) {
    const std::optional<Reason> reason = blocking_reason(layers, id);
    if (reason && reason->rule->id != "op.unknown") return id;
  }
  return kAbsent;
}

}  // namespace opfit::rewrites
