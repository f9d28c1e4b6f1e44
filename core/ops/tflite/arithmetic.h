#pragma once

#include "core/kernels/fixed_point.h"
#include "core/model/graph.h"

namespace opfit::ops::lite {

// Of a quantized ADD or SUB, and of a quantized MUL.
kernels::FixedSum fixed_sum(const Node& node);
kernels::Multiplier product_multiplier(const Node& node);

}  // namespace opfit::ops::lite
