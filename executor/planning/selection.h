// Operators whose results are a choice among the elements of their inputs. They work in any number
// format, and most of them in either layout. If one of these gives false, it has added nothing.
#pragma once

#include <optional>

#include "core/analysis/layers.h"
#include "executor/planning/schedule.h"

namespace opfit::executor {

// A whole layer between its 8-bit ends.
bool add_byte_selection(Schedule& schedule, const Layer& layer);
// One node, where that saves a change of layout or has a kernel.
bool add_in_held_layout(Schedule& schedule, const Node& node);

// What computes a MaxPool on the channels-last `x`; nothing if the kernels do not.
std::optional<Compute> largest_in_windows(const Schedule& schedule, const Node& node, ValueId x);

}  // namespace opfit::executor
