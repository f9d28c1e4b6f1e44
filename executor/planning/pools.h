#pragma once

#include <optional>

#include "executor/planning/schedule.h"

namespace opfit::executor {

// What computes a MaxPool on the channels-last `x`; nothing if the kernels do not.
std::optional<Compute> largest_in_windows(const Schedule& schedule, const Node& node, ValueId x);

}  // namespace opfit::executor
