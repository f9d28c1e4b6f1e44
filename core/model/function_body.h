// The standard operators that ONNX defines in terms of others, such as Attention.
#pragma once

#include <span>

#include "core/model/graph.h"

namespace opfit {

bool has_function_body(const Node& node);

// What `node` stands for, given one type for each of its inputs. The graph's inputs and outputs are
// those that the node does not leave out. Throws if ONNX has no body for these types and
// attributes.
Graph function_body(const Node& node, std::span<const Type> inputs);

}  // namespace opfit
