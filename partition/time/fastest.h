#pragma once

#include "partition/placement.h"
#include "partition/time/costs.h"

namespace opfit {

// The cheapest of `vendor`, the fallback alone, a settled minimum cut of layer and transfer time,
// and that cut without its pieces that are not worth a launch. It only takes layers off the target.
// `granted` is what `vendor` was placed with.
Placement place_fastest(const Layers& layers, const Target& target, const Verdicts& verdicts,
                        const Costs& costs, const Placement& vendor,
                        const std::vector<bool>& granted = {});

// No placement is estimated faster than this, if it keeps the layers of unknown time where `vendor`
// has them.
double lower_bound_ms(const Verdicts& verdicts, const Costs& costs, const Plan& vendor);

}  // namespace opfit
