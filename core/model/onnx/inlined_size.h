#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>

#include "core/model/onnx/source.h"

namespace opfit {

// By the identity that onnx's inliner gives them.
using Functions = std::unordered_map<std::string, const onnx::FunctionProto*>;

Functions functions_of(const onnx::ModelProto& model);
// Null unless the node calls one of them.
const onnx::FunctionProto* callee_of(const onnx::NodeProto& node, const Functions& functions);
// Whether a call gives the attribute a value, and not a reference to one that may be unset.
bool surely_sets(const onnx::NodeProto& node, const std::string& name);

using CalledFunctions = std::unordered_set<const onnx::FunctionProto*>;

// Throws if inlining would make too much of these nodes, which a few nested functions can multiply.
// Takes time in proportion to the file, and returns the functions that they reach.
CalledFunctions require_modest_inlining(const Nodes& nodes, const Functions& functions);

}  // namespace opfit
