#pragma once

#include "model/proto/source.h"

namespace opfit {

// onnx's version converter trusts a model, and runs its shape inference over all of it. This throws
// std::runtime_error for a node or a function that is known to crash either.
void require_convertible(const onnx::ModelProto& model);

}  // namespace opfit
