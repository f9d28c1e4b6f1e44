#include "inspector/quantization_findings.h"

#include <fmt/format.h>

#include <cmath>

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

}  // namespace opfit
