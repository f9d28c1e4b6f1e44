#pragma once

#include <optional>

#include "core/ops/signature.h"

namespace opfit {

// The elements of the node's result, where that is a short integer tensor that it takes from a
// shape: [batch, 3] for the first two of an input's extents. Open extents stay open.
std::optional<Dims> partial_result(const ops::Signature& call, const Type& result);

}  // namespace opfit
