// What is wrong with a model whatever the target.
#pragma once

#include <optional>
#include <vector>

#include "analysis/layers.h"
#include "inspector/reason.h"

namespace opfit {

// Why no device can run the layer; empty for a sound one.
std::optional<Reason> blocking_reason(const Layers& layers, LayerId id);

std::vector<Finding> model_findings(const Layers& layers);

}  // namespace opfit
