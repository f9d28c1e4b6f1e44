#pragma once

#include <vector>

#include "core/model/onnx/source.h"

namespace opfit {

// Each call's outputs keep their names, and its body takes its place in the order. A node that its
// function's opset defines otherwise than the model's is marked with the former.
// Returns, for each node that the graph then has, the index of the node that it was or was part of.
std::vector<std::size_t> inline_functions(onnx::ModelProto& model);

}  // namespace opfit
