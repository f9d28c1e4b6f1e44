// Operators that ONNX defines by others are written as those.
#include "core/analysis/model.h"
#include "core/base/text.h"
#include "core/model/edit.h"
#include "transform/convert/from_onnx/rules.h"

namespace opfit::conversion::from_onnx {
namespace {

// These mean what they always did, but got their definitions late.
Node as_defined(Node node) {
  constexpr int kFirstWithDefinitions = 18;
  if (is_one_of(node.op, {"Selu", "Softsign", "Shrink", "ThresholdedRelu"}))
    node.opset = std::max(node.opset, kFirstWithDefinitions);
  return node;
}

}  // namespace

bool has_definition(const Node& node) {
  return node.bodies().empty() && !ops::traits_of(node).is(ops::kRandom) &&
         has_function_body(as_defined(node));
}

Held by_definition(Translator& from) {
  const Node& node = from.node();
  const Helds operands = from.inputs();
  std::vector<Type> types(operands.size());
  for (std::size_t at = 0; at < operands.size(); ++at) {
    const Format& format = operands[at].format;
    if (from.has(at))
      types[at] = Type::of(format.is_real() ? DType::kFloat32 : format.type, operands[at].shape());
  }
  const Graph body = function_body(as_defined(node), types);
  Edit edit;
  Helds inputs;
  auto next = body.inputs().begin();
  for (std::size_t at = 0; at < operands.size(); ++at) {
    if (!from.has(at)) continue;
    const std::string& name = body.value(*next++).name;
    if (from.is_constant(at)) {
      edit.constants.emplace_back(name, from.out.reals(operands[at]));
    } else {
      edit.inputs.push_back({name, types[at]});
      inputs.push_back(operands[at]);
    }
  }
  const Model model(edited(body, edit));
  Remarks obstacles;
  const Helds results = Translator(model.layers, from.out, node.origin).run(inputs, obstacles);
  if (!obstacles.empty()) refuse(node.op + ", which needs " + obstacles[0].text);
  auto result = results.begin();
  for (std::size_t at = 0; at < node.outputs.size(); ++at) {
    if (node.outputs[at] != kAbsent) from.give(*result++, at);
  }
  return {};
}

}  // namespace opfit::conversion::from_onnx
