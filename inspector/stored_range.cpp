#include "inspector/stored_range.h"

#include <fmt/format.h>

#include <cmath>

namespace opfit {
namespace {

constexpr std::int64_t kMostScales = 1 << 16;

std::vector<double> parameter_values(const Analysis& analysis, ValueId value) {
  const std::optional<Tensor> tensor = analysis.constants().find(value, kMostScales);
  return tensor && is_computable(tensor->type()) ? tensor->to_doubles() : std::vector<double>{};
}

}  // namespace

std::vector<double> stated_scales(const Analysis& analysis, const Operand& operand) {
  return operand.quantization ? parameter_values(analysis, operand.quantization->scale)
                              : std::vector<double>{};
}

std::vector<StoredRange> stored_ranges(const Analysis& analysis, const Operand& operand) {
  if (!operand.quantization || !is_integer(operand.quantization->type)) return {};
  const Quantization& format = *operand.quantization;
  const std::vector<double> scales =
      format.position ? std::vector{std::exp2(-static_cast<double>(*format.position))}
                      : stated_scales(analysis, operand);
  const std::vector<double> zeros = parameter_values(analysis, format.zero_point);
  const double levels = std::exp2(bit_width(format.type));
  const double lowest = is_signed_integer(format.type) ? -levels / 2 : 0;
  std::vector<StoredRange> ranges;
  for (const double step : scales) {
    if (!std::isfinite(step) || step <= 0) return {};
    const double low = lowest - (zeros.empty() ? 0 : zeros[ranges.size() % zeros.size()]);
    ranges.push_back({step, low * step, (low + levels - 1) * step});
  }
  return ranges;
}

std::string scale_text(double value) { return fmt::format("{:.3g}", value); }

}  // namespace opfit
