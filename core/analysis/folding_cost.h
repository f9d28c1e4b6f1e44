// What computing constants may cost, in the bytes of an Allowance.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/ops/evaluate.h"

namespace opfit {

// For all the constants that analysing one model asks for.
inline constexpr std::size_t kMostFoldedBytes = std::size_t{256} << 20U;

// For one constant and the steps towards it, if none has more than `most_elements`.
std::size_t allowance_for(std::int64_t most_elements);

// The charge for evaluating a node, beside its results' bytes. `result_size` bounds their elements.
std::size_t arithmetic_cost(const Node& node, ops::Inputs inputs, std::int64_t result_size);

}  // namespace opfit
