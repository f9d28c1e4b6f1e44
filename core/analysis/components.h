#pragma once

#include <functional>
#include <vector>

#include "core/analysis/layers.h"

namespace opfit {

// The connected groups of the layers for which `includes` holds, where a reader is connected to
// its producer if `joins(producer, reader)`. Groups and their members are in dependency order.
std::vector<std::vector<LayerId>> connected_layers(
    const Layers& layers, const std::function<bool(LayerId)>& includes,
    const std::function<bool(LayerId, LayerId)>& joins);

}  // namespace opfit
