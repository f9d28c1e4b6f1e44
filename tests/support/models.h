// Models in ONNX's text format, with little ceremony.
#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "core/model/load.h"

namespace opfit {

// `graph` starts at its inputs: "(float[2] x) => (y) { y = Relu(x) }".
inline std::string model_text(std::string_view graph, int opset = 17) {
  return fmt::format(
      R"(<ir_version: 10, opset_import: ["" : {}, "com.microsoft" : 1, "ai.onnx.contrib" : 1, "my" : 1]> g {})",
      opset, graph);
}

// The nodes that make a constant of ones, such as ones("w", "float", "8,3,1,1").
inline std::string ones(std::string_view name, std::string_view type, std::string_view dims) {
  return fmt::format(
      "{0}_dims = Constant<value = int64[{3}] {{{2}}}>()\n"
      "{0} = ConstantOfShape<value = {1}[1] {{1}}>({0}_dims)\n",
      name, type, dims, 1 + std::ranges::count(dims, ','));
}

inline NodeId maker_of(const Graph& graph, std::string_view name) {
  REQUIRE(graph.find_value(name) != kAbsent);
  return graph.value(graph.find_value(name)).producer;
}

}  // namespace opfit
