#include "analysis/macs.h"

#include <algorithm>

#include "analysis/geometry.h"
#include "base/text.h"

namespace opfit {
namespace {

using Count = std::optional<double>;

Count times(std::optional<std::int64_t> one, Count other) {
  return one && other ? Count(static_cast<double>(*one) * *other) : std::nullopt;
}

// The elements of one slice along the first axis.
Count per_row(const Type& type) {
  if (!type.dims || type.dims->empty()) return std::nullopt;
  return times(Type{type.element, Dims(type.dims->begin() + 1, type.dims->end())}.elements(), 1);
}

Count total_macs(const Analysis* analysis) {
  if (analysis == nullptr) return std::nullopt;
  const Layers layers(*analysis);
  double total = 0;
  for (LayerId id = 0; id < layers.size(); ++id) {
    const Count own = count_macs(layers, id);
    if (!own) return std::nullopt;
    total += *own;
  }
  return total;
}

Count control_flow_macs(const Analysis& analysis, const Node& node) {
  double most = 0;
  for (const Analysis* body : bodies_that_may_run(analysis, node)) {
    const Count own = total_macs(body);
    if (!own) return std::nullopt;
    most = std::max(most, *own);
  }
  return node.is("If") || most == 0 ? Count(most) : std::nullopt;
}

// One product for each combination of the equation's letters.
Count einsum_macs(const Node& node, const Type& left, const Type& right, const Type& output) {
  std::string equation(node.text("equation", ""));
  std::erase(equation, ' ');
  const std::size_t arrow = equation.find("->");
  if (arrow == std::string::npos || !left.dims || !right.dims) return std::nullopt;
  const std::string letters = equation.substr(0, equation.find(','));
  const std::size_t ellipsis = letters.find("...");
  Count count = times(output.elements(), 1);
  for (std::int64_t at = 0; at < std::ssize(letters); ++at) {
    if (letters[at] == '.' || equation.find(letters[at], arrow) != std::string::npos) continue;
    const bool from_end = ellipsis != std::string::npos && std::cmp_greater(at, ellipsis);
    count = times(left.extent(from_end ? at - std::ssize(letters) : at), count);
  }
  return count;
}

}  // namespace

std::vector<const Analysis*> bodies_that_may_run(const Analysis& analysis, const Node& node) {
  std::vector<const Graph*> bodies = node.bodies();
  const auto condition = node.is("If") ? analysis.constants().find(node.input(0), 1) : std::nullopt;
  if (condition && condition->size() == 1 && condition->type() == DType::kBool) {
    bodies = {node.body(condition->values<bool>()[0] ? "then_branch" : "else_branch")};
  }
  std::vector<const Analysis*> analyses;
  analyses.reserve(bodies.size());
  for (const Graph* body : bodies)
    analyses.push_back(body != nullptr ? analysis.body(*body) : nullptr);
  return analyses;
}

std::optional<double> count_macs(const Layers& layers, LayerId id) {
  const Layer& layer = layers[id];
  const Node& node = layers.node(id);
  if (!node.bodies().empty()) return control_flow_macs(layers.analysis(), node);
  const auto type = [&](const std::vector<Operand>& operands, std::size_t index) -> const Type& {
    static const Type kUnknown;
    const bool present = index < operands.size() && operands[index].value != kAbsent;
    return present ? layers.analysis().type(operands[index].value) : kUnknown;
  };
  const Type& input = type(layer.inputs, 0);
  const Type& weights = type(layer.inputs, 1);
  const Type& output = type(layer.outputs, 0);
  if (layer.op == "ConvTranspose") return times(input.elements(), per_row(weights));
  if (is_convolution(layer.op) || layer.op == "DeformConv")
    return times(output.elements(), per_row(weights));
  if (layer.op.ends_with("Gemm") || layer.op.find("MatMul") != std::string::npos) {
    const std::int64_t depth_axis = node.integer("transA", 0) != 0 ? -2 : -1;
    return times(output.elements(), times(input.extent(depth_axis), 1));
  }
  if (is_one_of(layer.op, {"LSTM", "GRU", "RNN"})) {
    const auto recurrent = type(layer.inputs, 2).elements();
    if (!weights.elements() || !recurrent) return std::nullopt;
    const auto per_step = static_cast<double>(*weights.elements() + *recurrent);
    return times(input.extent(0), times(input.extent(1), per_step));
  }
  if (layer.op == "Einsum" && layer.inputs.size() > 1)
    return einsum_macs(node, input, weights, output);
  if (layer.op.ends_with("Attention")) return std::nullopt;
  return 0;
}

}  // namespace opfit
