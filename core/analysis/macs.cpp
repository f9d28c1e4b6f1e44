#include "core/analysis/macs.h"

#include <algorithm>

#include "core/ops/signature.h"

namespace opfit {
namespace {

using ops::Count;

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

// A layer's inputs, in its float operator's order.
class LayerInputs final : public InputFacts {
 public:
  LayerInputs(const Analysis& analysis, const Layer& layer)
      : analysis_(analysis), inputs_(layer.inputs) {}

  std::size_t size() const override { return inputs_.size(); }
  const Type* type(std::size_t index) const override {
    return inputs_[index].value == kAbsent ? nullptr : &analysis_.type(inputs_[index].value);
  }
  std::optional<Tensor> constant(std::size_t index) const override {
    return analysis_.constants().find(inputs_[index].value, kMostFoldedElements);
  }

 private:
  const Analysis& analysis_;
  const std::vector<Operand>& inputs_;
};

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
  const Node& node = layers.node(id);
  if (!node.bodies().empty()) return control_flow_macs(layers.analysis(), node);
  const Layer& layer = layers[id];
  if (layer.traits->is(ops::kUnknown)) return std::nullopt;
  if (layer.traits->macs == nullptr) return 0;
  const bool has_result = !layer.outputs.empty() && layer.outputs[0].value != kAbsent;
  return layer.traits->macs({*layer.traits, node, LayerInputs(layers.analysis(), layer)},
                            has_result ? layers.analysis().type(layer.outputs[0].value) : Type{});
}

}  // namespace opfit
