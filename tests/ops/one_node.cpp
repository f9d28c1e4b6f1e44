#include "ops/one_node.h"

#include "core/base/error.h"
#include "core/model/load.h"
#include "core/ops/evaluate.h"

namespace opfit {

std::vector<Tensor> results(std::string_view node, const std::vector<Tensor>& inputs, int outputs,
                            int opset) {
  const Graph graph = parse_model(fmt::format(R"(
    <ir_version: 10, opset_import: ["" : {}, "com.microsoft" : 1, "ai.onnx.contrib" : 1]>
    g (float x) => (float y) {{ y = {}(x) }})",
                                              opset, node));
  Node parsed = graph.node(0);
  parsed.inputs.resize(inputs.size());
  parsed.outputs.resize(outputs);
  std::vector<const Tensor*> given;
  given.reserve(inputs.size());
  for (const Tensor& input : inputs) {
    given.push_back(input.is_nothing() ? nullptr : &input);
  }
  return ops::evaluate(parsed, given);
}

Tensor result(std::string_view node, const std::vector<Tensor>& inputs, int opset) {
  return results(node, inputs, 1, opset).front();
}

std::string refusal(std::string_view node, const std::vector<Tensor>& inputs, int opset) {
  try {
    result(node, inputs, opset);
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace opfit
