#pragma once

#include "core/model/onnx/source.h"

namespace opfit {

inline constexpr int kOldestOpset = 7;

// Restates each node of an older opset, its own or the model's, in opset 7. Outputs keep their
// names, and any new node comes before the node that it serves.
void restate_old_nodes(Source& source);

}  // namespace opfit
