#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "executor/executor.h"
#include "model/load.h"
#include "ops/tensors.h"

namespace opfit {

// `text` is a graph in ONNX's text format, without the model's header.
inline Graph graph_of(std::string_view text) {
  return parse_model(fmt::format(
      R"(<ir_version: 10, opset_import: ["" : 21, "com.microsoft" : 1, "other" : 1]> {})", text));
}

inline std::vector<Tensor> outputs_of(const Graph& graph, const std::vector<Tensor>& inputs) {
  return Executor(graph, inputs).run(inputs);
}

// The Error that `action` throws, as "where: what".
template <class Action>
std::string failure_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.where().empty() ? error.what() : error.where() + ": " + error.what();
  }
  return "no error";
}

inline std::string refusal_of(const Graph& graph, const std::vector<Tensor>& examples) {
  return failure_of([&] { return Executor(graph, examples); });
}

}  // namespace opfit
