#pragma once

#include <optional>

#include "analysis/layers.h"
#include "inspector/reason.h"

namespace opfit {

// Why no device can run the layer; empty for a sound one.
std::optional<Reason> blocking_reason(const Layers& layers, LayerId id);

}  // namespace opfit
