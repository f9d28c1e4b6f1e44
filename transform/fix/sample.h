#pragma once

#include <vector>

#include "core/analysis/layers.h"

namespace opfit::rewrites {

// The layers of `site` and those that feed them, as a small model.
// An ONNX one has floats at its ends.
Graph sample_of(const Layers& layers, const std::vector<LayerId>& site);

}  // namespace opfit::rewrites
