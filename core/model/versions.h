#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "core/model/graph.h"

namespace opfit {

// As an ONNX file states them. The Graph's nodes have a newer opset if the reader converted it.
struct FileVersions {
  std::int64_t ir = 0;
  std::map<std::string, int, std::less<>> opsets;  // by domain, which is empty for ONNX's own
};

FileVersions versions_of(const Graph& graph);

// Whether ONNX defines the node's operator in others, in a way that holds at its opset. A fixed
// definition lapses once any operator in it gets a new version.
bool has_current_definition(const Node& node);

}  // namespace opfit
