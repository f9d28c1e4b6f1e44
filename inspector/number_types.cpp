#include "inspector/number_types.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "core/analysis/bytes.h"
#include "inspector/builtin_rules.h"

namespace opfit {
namespace {

bool is_unstated(const Target& target, DType type) {
  return !target.compute_types.empty() && std::ranges::count(target.compute_types, type) == 0;
}

Reason unstated_reason(std::string_view rule, const Target& target, const Layers& layers,
                       const Operand& operand) {
  const auto names =
      target.compute_types | std::views::transform([](DType type) { return name_of(type); });
  return {.rule = &builtin_rule(rule),
          .shortfall = {fmt::format("'{}'", layers.graph().value(operand.value).name),
                        std::string(name_of(type_held(layers, operand))),
                        fmt::format("{}", fmt::join(names, " or "))},
          .tensor = operand.value};
}

// As opposed to indices, shapes and conversions, whose integers need no arithmetic of that width.
bool computes_on_plain_integers(const Layers& layers, LayerId id) {
  const Layer& layer = layers[id];
  const ops::Traits& traits = *layer.traits;
  if (layer.inputs.empty() || layer.outputs.empty() || traits.is(ops::kMovement) ||
      traits.is(ops::kCast) || traits.roles[0] == ops::kSetting)
    return false;
  return type_held(layers, layer.inputs[0]) == type_held(layers, layer.outputs[0]);
}

// Of a constant input. A compiler brings biases, bounds and scales to its own formats, also where
// they are a fusion's Add or Mul.
bool is_arithmetic_on(const query::Scope& scope, std::size_t input) {
  const Layer& layer = (*scope.layers)[scope.self];
  const ops::Traits& traits = *layer.traits;
  if (traits.roles[input] == ops::kBias || traits.roles[input] == ops::kSetting) return false;
  if (has_weights(layer)) return true;
  const query::Fusion* fusion = scope.fusions->of(scope.self);
  return (traits.is(ops::kArithmetic) || traits.joins()) &&
         (fusion == nullptr || fusion->members.front() == scope.self);
}

}  // namespace

bool closes_a_quantized_layer(const Layers& layers, LayerId id) {
  const Layer& layer = layers[id];
  if (!layer.traits->has(ops::kActivation) || layer.reads.size() != 1 || layer.outputs.empty() ||
      !layer.outputs[0].quantization)
    return false;
  const ValueId sum = layer.reads[0];
  const LayerId producer = layers.producer(sum);
  return producer != kAbsent && layers.readers(sum).size() == 1 && !layers.is_graph_output(sum) &&
         !layers[producer].inputs.empty() && layers[producer].inputs[0].quantization;
}

std::optional<Reason> unstated_integers(const Target& target, const query::Scope& scope) {
  if (target.compute_types.empty()) return std::nullopt;
  const Layers& layers = *scope.layers;
  const Layer& layer = layers[scope.self];
  const auto reason = [&](const Operand& operand) {
    return unstated_reason("numbers.unstated-type", target, layers, operand);
  };
  for (const auto* operands : {&layer.inputs, &layer.outputs}) {
    for (const Operand& operand : *operands) {
      if (!operand.quantization) continue;
      const DType type = operand.quantization->type;
      const bool is_bias =
          type == DType::kInt32 && layers.analysis().constants().contains(operand.value);
      if (type != DType::kUnknown && !is_bias && is_unstated(target, type)) return reason(operand);
    }
  }
  if (!computes_on_plain_integers(layers, scope.self)) return std::nullopt;
  const DType type = type_held(layers, layer.inputs[0]);
  if (is_integer(type) && is_unstated(target, type)) return reason(layer.inputs[0]);
  return std::nullopt;
}

std::optional<Reason> unstated_floats(const Target& target, const query::Scope& scope) {
  if (target.compute_types.empty() || scope.assumed_type != DType::kUnknown) return std::nullopt;
  const Layers& layers = *scope.layers;
  const Layer& layer = layers[scope.self];
  if (layer.traits->is(ops::kConversion)) return std::nullopt;
  // An activation's data may belong to the layer before it, but a PRelu's slopes are its own.
  const std::size_t first = closes_a_quantized_layer(layers, scope.self) ? 1 : 0;
  for (std::size_t index = first; index < layer.inputs.size(); ++index) {
    const Operand& input = layer.inputs[index];
    const DType type = type_held(layers, input);
    if (input.quantization || !is_float(type) || !is_unstated(target, type)) continue;
    const bool is_setting =
        layers.analysis().constants().contains(input.value) && !is_arithmetic_on(scope, index);
    if (!is_setting && !query::stays_in_fusion(scope, {scope.self, index, false}))
      return unstated_reason("numbers.unstated-float", target, layers, input);
  }
  return std::nullopt;
}

bool is_about_number_types(const Rule& rule) {
  constexpr auto kFacts = std::to_array<std::string_view>({"type", "float", "quantized"});
  return query::asks_about(rule.when, kFacts) || query::asks_about(rule.check, kFacts);
}

}  // namespace opfit
