#pragma once

#include "core/model/graph.h"
#include "core/model/schema.h"

namespace opfit {

// Throws for a malformed node that would crash onnx's own inference.
void reject_malformed(const Node& node, const InputFacts& inputs);

}  // namespace opfit
