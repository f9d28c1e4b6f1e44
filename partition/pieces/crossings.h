#pragma once

#include <span>

#include "partition/plan.h"

namespace opfit {

// Throws, naming the node, unless each tensor that passes between pieces has a type, as ONNX asks
// of an input, and each that plan.json lists has a name that JSON can hold.
void require_describable_crossings(const Layers& layers, std::span<const Boundary> boundaries);

}  // namespace opfit
