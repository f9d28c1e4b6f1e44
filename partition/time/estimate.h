#pragma once

#include <optional>
#include <vector>

#include "partition/plan.h"
#include "partition/time/costs.h"

namespace opfit {

// How long one run of a plan takes, in ms. Pieces run one after another.
struct Estimate {
  double target_ms = 0;
  double fallback_ms = 0;
  double launch_ms = 0;  // the part of those two that is no layer's
  double transfer_ms = 0;
  std::vector<LayerId> left_out;  // layers that have no time on their device

  double total_ms() const { return target_ms + fallback_ms + transfer_ms; }
};

Estimate estimate(const Costs& costs, const Plan& plan);

// `before` less `after`, and 0 if they differ only as sums in another order do.
double saving(double before, double after);

// With every layer on the fallback. Empty unless that leaves out the same layers as `plan`'s
// estimate, and on the same device, so that the two can be compared.
std::optional<double> fallback_alone_ms(const Costs& costs, const Plan& plan);

}  // namespace opfit
