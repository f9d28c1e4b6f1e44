#pragma once

#include <string_view>

namespace opfit::ops {

// Whether the operator is a function from one number to one number, applied to each element.
bool is_unary_function(std::string_view op);

}  // namespace opfit::ops
