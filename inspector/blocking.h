#pragma once

#include <optional>
#include <vector>

#include "core/analysis/layers.h"
#include "inspector/reason.h"

namespace opfit {

// The node must have a fault.
Reason reason_for_fault(const Analysis& analysis, NodeId id);

// Why no device can run the layer; empty for a sound one.
std::optional<Reason> blocking_reason(const Layers& layers, LayerId id);

// Outputs that are not of the type that the model declares.
std::vector<Finding> output_mismatches(const Layers& layers);

}  // namespace opfit
