#include "inspector/blocking.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "inspector/builtin_rules.h"

namespace opfit {
namespace {

constexpr std::size_t kMostListedInputs = 4;

Reason type_reason(const Analysis& analysis, const Node& node, const Fault& fault) {
  const ValueId tensor = node.input(fault.input);
  const DType seen = analysis.type(tensor).element;
  std::vector<std::string_view> names;
  names.reserve(fault.expected.size());
  for (const DType type : fault.expected) names.push_back(name_of(type));
  const bool lacks_dequantize =
      is_8_bit_integer(seen) && std::ranges::any_of(fault.expected, is_float);
  return {
      .rule = &builtin_rule(lacks_dequantize ? "quant.missing-dequantize" : "type.mismatch"),
      .shortfall = {fmt::format("its input '{}'", analysis.graph().value(tensor).name),
                    std::string(name_of(seen)),
                    names.empty() ? "a container" : fmt::format("{}", fmt::join(names, " or "))},
      .tensor = tensor};
}

Reason shape_reason(const Analysis& analysis, const Node& node, const Fault& fault) {
  Reason reason{.rule = &builtin_rule("shape.mismatch")};
  std::vector<std::string> inputs;
  for (const ValueId input : node.reads()) {
    const std::optional<Dims>& dims = analysis.type(input).dims;
    if (!dims || dims->empty() || inputs.size() == kMostListedInputs) continue;
    inputs.push_back(
        fmt::format("'{}' is {}", analysis.graph().value(input).name, to_string(*dims)));
    if (reason.tensor == kAbsent) reason.tensor = input;
  }
  reason.shortfall.seen = fmt::format("{}; {}", fmt::join(inputs, ", "), fault.detail);
  return reason;
}

}  // namespace

std::optional<Reason> blocking_reason(const Layers& layers, LayerId id) {
  const Fault* fault = layers.analysis().fault(layers[id].node);
  if (fault == nullptr) return std::nullopt;
  if (fault->kind == Fault::Kind::kType)
    return type_reason(layers.analysis(), layers.node(id), *fault);
  if (fault->kind == Fault::Kind::kShape)
    return shape_reason(layers.analysis(), layers.node(id), *fault);
  const bool is_unknown = fault->kind == Fault::Kind::kUnknownOperator;
  return Reason{.rule = &builtin_rule(is_unknown ? "op.unknown" : "node.invalid"),
                .shortfall = {.seen = fault->detail}};
}

}  // namespace opfit
