#pragma once

#include <optional>

#include "analysis/layers.h"

namespace opfit {

// The multiply-accumulates of a layer's convolutions and matrix products, and 0 for a layer that
// has none. Empty if a size or a number of rounds is unknown. An If counts its costlier branch.
std::optional<double> count_macs(const Layers& layers, LayerId id);

}  // namespace opfit
