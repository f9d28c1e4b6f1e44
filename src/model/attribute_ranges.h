#pragma once

#include <cstdint>
#include <string_view>

namespace opfit {

// Throws for a value of an integer attribute that would crash onnx's shape inference.
void require_in_range(std::string_view op, std::string_view attribute, std::int64_t value);

}  // namespace opfit
