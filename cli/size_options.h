#pragma once

#include "cli/commands.h"
#include "core/analysis/input_sizes.h"

namespace opfit {

// A shape is 1x3x8, 1,3,8 or [1,3,8], after the last '=' if there is one.
InputSizes parse_sizes(const SizeOptions& options);

}  // namespace opfit
