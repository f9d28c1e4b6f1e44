#include "partition/time/estimate.h"

#include <algorithm>
#include <cmath>

namespace opfit {

Estimate estimate(const Costs& costs, const Plan& plan) {
  Estimate total;
  if (const std::size_t launches = plan.count(true); launches > 0)
    total.target_ms = costs.run_ms + (static_cast<double>(launches) * costs.launch_ms);
  total.fallback_ms = static_cast<double>(plan.count(false)) * costs.fallback_launch_ms;
  total.launch_ms = total.target_ms + total.fallback_ms;
  for (LayerId id = 0; id < costs.on_target.size(); ++id) {
    const LayerTime& time = costs.of(id, plan.is_on_target(id));
    (plan.is_on_target(id) ? total.target_ms : total.fallback_ms) += time.ms();
    if (time.gap != LayerTime::Gap::kNone) total.left_out.push_back(id);
  }
  const auto is_on_target = [&](LayerId id) { return plan.is_on_target(id); };
  for (const Transfer& transfer : costs.transfers)
    total.transfer_ms += transfer.ms_with(std::ranges::count_if(transfer.ends, is_on_target));
  return total;
}

double saving(double before, double after) {
  return std::abs(before - after) > 1e-9 * before ? before - after : 0;
}

std::optional<double> fallback_alone_ms(const Costs& costs, const Plan& plan) {
  double total = costs.fallback_launch_ms;
  for (LayerId id = 0; id < costs.on_fallback.size(); ++id) {
    if (plan.is_on_target(id) && !costs.is_comparable(id)) return std::nullopt;
    total += costs.on_fallback[id].ms();
  }
  return total;
}

}  // namespace opfit
