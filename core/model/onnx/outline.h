// The element types and ranks that converting an opset needs. onnx's inference over a whole model
// trusts it and knows no limits; this asks about one guarded node at a time.
#pragma once

#include <functional>

#include "core/model/onnx/source.h"
#include "core/model/schema.h"

namespace opfit {

// The node has its marked opset. Only short lists have known values, or extents if of integers.
using OutlineVisitor = std::function<void(const Node&, const InputFacts&)>;

// Visits the nodes of the model and its bodies. Throws if it is not well formed.
void visit_in_outline(Source& source, const OutlineVisitor& visit);

}  // namespace opfit
