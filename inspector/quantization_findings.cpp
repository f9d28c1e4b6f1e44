#include "inspector/quantization_findings.h"

#include <fmt/format.h>

#include <cmath>

#include "inspector/builtin_rules.h"

namespace opfit {

std::vector<StoredRange> stored_ranges(const Analysis& analysis, const Operand& operand) {
  if (!operand.quantization || !is_integer(operand.quantization->type)) return {};
  const std::optional<NumberFormat> format = operand.quantization->read(analysis);
  std::vector<StoredRange> ranges;
  for (std::size_t at = 0; format && at < format->scales.size(); ++at) {
    if (!std::isfinite(format->scale(at)) || format->scale(at) <= 0) return {};
    ranges.push_back({format->scale(at), format->least(at), format->most(at)});
  }
  return ranges;
}

std::string scale_text(double value) { return fmt::format("{:.3g}", value); }

Reason coarse_step(std::string_view rule, const Layers& layers, ValueId tensor, double step,
                   double coarsest) {
  const std::string& name = layers.graph().value(tensor).name;
  return {.rule = &builtin_rule(rule),
          .shortfall = {fmt::format("the step that '{}' is rounded to", name), scale_text(step),
                        "at most " + scale_text(coarsest)},
          .tensor = tensor};
}

}  // namespace opfit
