// Sizes as people type them. Each result is empty for text that is something else.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/tensor.h"

namespace opfit {

std::optional<std::int64_t> parse_extent(std::string_view text);
// 1x3x8, 1,3,8, [1,3,8] or (1,3,8).
std::optional<Shape> parse_shape(std::string_view written);

}  // namespace opfit
