#include "core/analysis/bytes.h"

#include <cmath>

namespace opfit {

std::optional<double> bytes_of(const Layers& layers, const Operand& operand, DType assumed_type) {
  const Type& type = layers.analysis().type(operand.value);
  DType element = type.element;
  if (operand.quantization) {
    element = operand.quantization->type;
  } else if (is_float(element) && assumed_type != DType::kUnknown) {
    element = assumed_type;
  }
  const std::optional<std::int64_t> count = type.elements();
  if (!count || bit_width(element) == 0) return std::nullopt;
  return std::ceil(static_cast<double>(*count) * bit_width(element) / 8);
}

}  // namespace opfit
