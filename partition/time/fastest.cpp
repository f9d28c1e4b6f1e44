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

class Searcher {
 public:
  Searcher(const Layers& layers, const Target& target, const Verdicts& verdicts, const Costs& costs,
           const Placement& vendor, const std::vector<bool>& granted)
      : layers_(layers),
        target_(target),
        verdicts_(verdicts),
        costs_(costs),
        vendor_(vendor),
        granted_(granted),
        best_(vendor),
        best_ms_(estimate(costs, vendor.plan).total_ms()) {}

  Placement run() && {
    std::vector<bool> allowed(layers_.size());
    for (LayerId id = 0; id < layers_.size(); ++id) allowed[id] = vendor_.plan.is_on_target(id);
    const Plan settled = consider(cheapest_split(costs_, allowed, verdicts_.fusions).on_target);
    consider(pieces_worth_launching(costs_, settled));
    const std::optional<double> alone = fallback_alone_ms(costs_, vendor_.plan);
    if (alone && saving(best_ms_, *alone) >= 0) consider(std::vector<bool>(layers_.size()));
    give_reasons();
    return std::move(best_);
  }

 private:
  bool is_moved(LayerId id, const Plan& plan) const {
    return vendor_.plan.is_on_target(id) && !plan.is_on_target(id);
  }

  // A layer whose time is not known would move for free, and an error means that nothing compiles.
  bool is_acceptable(const Placement& placement) const {
    for (LayerId id = 0; id < layers_.size(); ++id) {
      if (is_moved(id, placement.plan) && !costs_.is_comparable(id)) return false;
    }
    return has_error(vendor_) || !has_error(placement);
  }

  // Returns the plan that the rules leave of `wanted`.
  Plan consider(const std::vector<bool>& wanted) {
    Placement placement = place(layers_, target_, verdicts_, {granted_, wanted});
    const double ms = estimate(costs_, placement.plan).total_ms();
    const bool is_simpler = placement.plan.pieces().size() < best_.plan.pieces().size();
    const bool is_better = saving(best_ms_, ms) > 0 || (saving(best_ms_, ms) == 0 && is_simpler);
    if (!is_better || !is_acceptable(placement)) return placement.plan;
    best_ms_ = ms;
    best_ = std::move(placement);
    return best_.plan;
  }

  // A layer that a rule took off only after its neighbour was moved is off by choice too.
  void give_reasons() {
    best_.demotions = vendor_.demotions;
    const Reason reason{.rule = &builtin_rule("placement.fastest")};
    for (LayerId id = 0; id < layers_.size(); ++id) {
      if (is_moved(id, best_.plan)) best_.demotions[id] = {reason};
    }
  }

  const Layers& layers_;
  const Target& target_;
  const Verdicts& verdicts_;
  const Costs& costs_;
  const Placement& vendor_;
  const std::vector<bool>& granted_;
  Placement best_;
  double best_ms_;
};

}  // namespace

Placement place_fastest(const Layers& layers, const Target& target, const Verdicts& verdicts,
                        const Costs& costs, const Placement& vendor,
                        const std::vector<bool>& granted) {
  return Searcher(layers, target, verdicts, costs, vendor, granted).run();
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
