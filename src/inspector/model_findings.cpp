#include "inspector/model_findings.h"

#include <fmt/format.h>

#include <cmath>

namespace opfit {
namespace {

const Rule& unknown_operator_rule() {
  static const Rule kRule{
      .id = "op.unknown",
      .says = "Neither ONNX nor opfit defines the operator",
      .hint = "Export it as standard operators or as a function, or cut the model around it.",
      .citation = {"the ONNX standard"}};
  return kRule;
}

const Rule& invalid_node_rule() {
  static const Rule kRule{
      .id = "node.invalid",
      .says = "The node is not valid ONNX",
      .hint =
          "No runtime will take it. Check the input shapes, or mend the model and export it again.",
      .citation = {"the ONNX standard"}};
  return kRule;
}

const Rule& position_rule() {
  static const Rule kRule{
      .id = "quant.position-mismatch",
      .says = "A FixNeuron's scale disagrees with its pos, and opfit goes by pos",
      .hint =
          "The quantizer adjusts pos without rewriting the scale; a runtime that reads the scale "
          "will differ.",
      .citation = {"Vitis AI's ONNX quantizer", Basis::kAssumed},
      .effect = Effect::kWarn};
  return kRule;
}

std::optional<Reason> position_mismatch(const Analysis& analysis, const Operand& operand) {
  if (!operand.quantization || !operand.quantization->position) return std::nullopt;
  const std::optional<Tensor> scale = analysis.constants().find(operand.quantization->scale, 1);
  if (!scale || scale->size() != 1 || !is_computable(scale->type())) return std::nullopt;
  const double expected = std::exp2(-static_cast<double>(*operand.quantization->position));
  if (scale->to_doubles()[0] == expected) return std::nullopt;
  return Reason{.rule = &position_rule(),
                .shortfall = {"scale", fmt::format("{:.7g}", scale->to_doubles()[0]),
                              fmt::format("{:.7g}", expected)}};
}

}  // namespace

std::optional<Reason> blocking_reason(const Layers& layers, LayerId id) {
  const Problem* problem = layers.analysis().problem(layers[id].node);
  if (problem == nullptr) return std::nullopt;
  const bool is_unknown = problem->kind == Problem::Kind::kUnknownOperator;
  return Reason{.rule = is_unknown ? &unknown_operator_rule() : &invalid_node_rule(),
                .shortfall = {.seen = problem->detail}};
}

std::vector<Finding> model_findings(const Layers& layers) {
  std::vector<Finding> findings;
  const Analysis& analysis = layers.analysis();
  for (LayerId id = 0; id < layers.size(); ++id) {
    const auto report = [&](const Operand& operand) {
      if (auto reason = position_mismatch(analysis, operand)) {
        findings.push_back({Severity::kWarning, id, std::move(*reason)});
      }
    };
    // An activation is reported once, where it is made.
    for (const Operand& input : layers[id].inputs) {
      if (analysis.constants().contains(input.value)) report(input);
    }
    for (const Operand& output : layers[id].outputs) report(output);
  }
  return findings;
}

}  // namespace opfit
