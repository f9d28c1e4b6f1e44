#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "core/model/type.h"

namespace opfit {

// The operands are multiplied from the left, and each product takes one step for each combination
// of its letters. Empty if a size is unknown, or if the equation does not fit the operands.
std::optional<double> einsum_macs(std::string_view equation, std::span<const Type> operands);

}  // namespace opfit
