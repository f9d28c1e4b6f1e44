#pragma once

#include "model/proto/source.h"

namespace opfit {

inline constexpr int kOldestOpset = 7;

// Inlines the model's functions and converts an older opset to kOldestOpset. Each node's outputs
// keep their names, and any new node comes before the node that it serves.
// Returns whether anything changed.
bool upgrade(onnx::ModelProto& model);

}  // namespace opfit
