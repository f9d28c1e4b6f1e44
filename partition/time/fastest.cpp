#include "partition/time/fastest.h"

#include <algorithm>

#include "inspector/builtin_rules.h"
#include "partition/time/cheapest_split.h"
#include "partition/time/estimate.h"

namespace opfit {
namespace {

bool has_error(const Placement& placement) {
  return std::ranges::count(placement.findings, Severity::kError, &Finding::severity) > 0;
}

std::vector<LayerId> moved_layers(const Plan& vendor, const Plan& plan, std::size_t layers) {
  std::vector<LayerId> moved;
  for (LayerId id = 0; id < layers; ++id) {
    if (vendor.is_on_target(id) && !plan.is_on_target(id)) moved.push_back(id);
  }
  return moved;
}

// A layer whose time is not known would move for free, and an error means that nothing compiles.
bool is_acceptable(const Placement& placement, const Placement& vendor, const Costs& costs) {
  return std::ranges::all_of(moved_layers(vendor.plan, placement.plan, costs.on_target.size()),
                             [&](LayerId id) { return costs.is_comparable(id); }) &&
         (has_error(vendor) || !has_error(placement));
}

}  // namespace

Placement place_fastest(const Layers& layers, const Target& target, const Verdicts& verdicts,
                        const Costs& costs, const Placement& vendor,
                        const std::vector<bool>& granted) {
  Placement best = vendor;
  double best_ms = estimate(costs, vendor.plan).total_ms();
  // Returns the plan that the rules leave of `wanted`.
  const auto consider = [&](const std::vector<bool>& wanted) {
    Placement placement = place(layers, target, verdicts, {granted, wanted});
    const double ms = estimate(costs, placement.plan).total_ms();
    const bool is_simpler = placement.plan.pieces().size() < best.plan.pieces().size();
    const bool is_better = saving(best_ms, ms) > 0 || (saving(best_ms, ms) == 0 && is_simpler);
    if (!is_better || !is_acceptable(placement, vendor, costs)) return placement.plan;
    best_ms = ms;
    best = std::move(placement);
    return best.plan;
  };
  std::vector<bool> allowed(layers.size());
  for (LayerId id = 0; id < layers.size(); ++id) allowed[id] = vendor.plan.is_on_target(id);
  const Plan settled = consider(cheapest_split(costs, allowed, verdicts.fusions).on_target);
  consider(pieces_worth_launching(costs, settled));
  const std::optional<double> alone = fallback_alone_ms(costs, vendor.plan);
  if (alone && saving(best_ms, *alone) >= 0) consider(std::vector<bool>(layers.size()));
  // A layer that a rule took off only after its neighbour was moved is off by choice too.
  best.demotions = vendor.demotions;
  const Reason reason{.rule = &builtin_rule("placement.fastest")};
  for (const LayerId id : moved_layers(vendor.plan, best.plan, layers.size()))
    best.demotions[id] = {reason};
  return best;
}

// Over all that is supported: taking layers off can let back in one that a rule had demoted.
double lower_bound_ms(const Verdicts& verdicts, const Costs& costs, const Plan& vendor) {
  std::vector<bool> allowed(verdicts.refusals.size());
  for (LayerId id = 0; id < allowed.size(); ++id) {
    allowed[id] =
        vendor.is_on_target(id) || (verdicts.refusals[id].empty() && costs.is_comparable(id));
  }
  // Whatever uses the target at all launches it once.
  const double with_target =
      cheapest_split(costs, allowed, verdicts.fusions).ms + costs.run_ms + costs.launch_ms;
  return std::min(with_target, fallback_alone_ms(costs, vendor).value_or(with_target));
}

}  // namespace opfit
