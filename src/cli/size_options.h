#pragma once

#include "analysis/input_sizes.h"
#include "cli/commands.h"

namespace opfit {

// A shape is 1x3x8, 1,3,8 or [1,3,8], after the last '=' if there is one.
InputSizes parse_sizes(const SizeOptions& options);

}  // namespace opfit
