// What onnxruntime's optimizer joined, as the standard operators that it was made of.
#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"
#include "core/ops/products.h"
#include "transform/rewrites/finders.h"

namespace opfit::rewrites {
namespace {

struct FusedActivation {
  std::string_view op;
  std::vector<std::string> parameters;
};

// Empty for one that is no standard operator, or lacks a parameter.
std::optional<Attributes> activation_attributes(const Node& node) {
  static const auto kActivations = std::to_array<FusedActivation>({
      {"Relu"},
      {"Tanh"},
      {"Sigmoid"},
      {"Softplus"},
      {"Softsign"},
      {"LeakyRelu", {"alpha"}},
      {"Elu", {"alpha"}},
      {"ThresholdedRelu", {"alpha"}},
      {"HardSigmoid", {"alpha", "beta"}},
      {"Selu", {"alpha", "gamma"}},
      {"Clip", {"min", "max"}},
  });
  const auto found =
      std::ranges::find(kActivations, node.text("activation", ""), &FusedActivation::op);
  if (found == kActivations.end()) return std::nullopt;
  // FusedConv lists them, and FusedGemm names them.
  const auto* listed = node.find<std::vector<float>>("activation_params");
  Attributes attributes;
  for (const std::string& name : found->parameters) {
    const bool is_listed = listed != nullptr && attributes.size() < listed->size();
    const float* value =
        is_listed ? &(*listed)[attributes.size()] : node.find<float>("activation_" + name);
    if (value == nullptr) return std::nullopt;
    attributes.emplace_back(name, *value);
  }
  return attributes;
}

Name with_activation(Draft& draft, const Node& node, const Name& x) {
  const std::string_view op = node.text("activation", "");
  if (op.empty()) return x;
  const std::optional<Attributes> attributes = activation_attributes(node);
  if (!attributes) {
    draft.reject();
    return x;
  }
  if (op != "Clip") return draft.node(op, {x}, *attributes);
  return draft.clip(x, draft.subject().type(node.input(0)).element,
                    std::get<float>((*attributes)[0].second),
                    std::get<float>((*attributes)[1].second));
}

// FusedConv's fourth input is added before the activation.
Name activated_product(Draft& draft, const Node& node) {
  std::vector<Name> inputs = draft.inputs_of(node);
  inputs.resize(4);
  const Name term = std::exchange(inputs[3], {});
  const Name product = draft.like_as(ops::traits_of(node).like, node, std::move(inputs),
                                     {"activation", "activation_params", "activation_alpha",
                                      "activation_beta", "activation_gamma"});
  return with_activation(draft, node, term.empty() ? product : draft.node("Add", {product, term}));
}

Name turned_factor(Draft& draft, const Node& node, std::size_t index) {
  const Name& x = draft.subject().name(node.input(index));
  const std::int64_t rank = draft.subject().type(node.input(index)).rank();
  // Three axes show whether any would move.
  const Shape perm = ops::factor_axes(node, index, rank < 0 ? 3 : rank);
  if (std::ranges::is_sorted(perm)) return x;
  if (rank < 0) draft.reject();
  return draft.node("Transpose", {x}, {{"perm", perm}});
}

Name scaled_product(Draft& draft, const Node& node) {
  const DType type = draft.subject().type(node.input(0)).element;
  const float alpha = node.real("alpha", 1);
  const auto scaled = [&](const Name& x) {
    return alpha == 1 ? x : draft.node("Mul", {x, draft.factors(type, {}, {alpha})});
  };
  const Name a = turned_factor(draft, node, 0);
  const Name b = turned_factor(draft, node, 1);
  // The product alone may be more than a float16 holds.
  if (type == DType::kFloat16 && std::abs(alpha) < 1) return draft.node("MatMul", {scaled(a), b});
  return scaled(draft.node("MatMul", {a, b}));
}

}  // namespace

Found fused_operator(const Subject& subject, LayerId id) {
  const Node& node = subject.layers().node(id);
  if (node.domain != "com.microsoft" ||
      !is_one_of(node.op, {"FusedConv", "FusedGemm", "FusedMatMul"}) ||
      opset_of(subject.graph()) == 0)
    return {};
  const auto write = [&node](Draft& draft, std::size_t) {
    draft.define(node.output(0), node.op == "FusedMatMul" ? scaled_product(draft, node)
                                                          : activated_product(draft, node));
  };
  return Site{node.output(0), {id}, 1, write};
}

}  // namespace opfit::rewrites
