#include "core/analysis/bytes.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"

namespace opfit {

Operand as_held(const Layers& layers, ValueId value) {
  const LayerId producer = layers.producer(value);
  if (producer == kAbsent && layers.readers(value).empty()) return {value};
  const std::vector<Operand>& operands =
      producer != kAbsent ? layers[producer].outputs : layers[layers.readers(value)[0]].inputs;
  const auto found = std::ranges::find(operands, value, &Operand::value);
  return found == operands.end() ? Operand{value} : *found;
}

DType type_held(const Layers& layers, const Operand& operand, DType assumed_type) {
  if (operand.value == kAbsent) return DType::kUnknown;
  if (operand.quantization) return operand.quantization->type;
  const DType element = layers.analysis().type(operand.value).element;
  return is_float(element) && assumed_type != DType::kUnknown ? assumed_type : element;
}

std::optional<double> bytes_of(const Layers& layers, const Operand& operand, DType assumed_type) {
  const DType element = type_held(layers, operand, assumed_type);
  const std::optional<std::int64_t> count = layers.analysis().type(operand.value).elements();
  if (!count || bit_width(element) == 0) return std::nullopt;
  return std::ceil(static_cast<double>(*count) * bit_width(element) / 8);
}

bool only_reshapes(const ops::Traits& traits) {
  return traits.has(ops::kIdentity) ||
         is_one_of(traits.name, {"Reshape", "Flatten", "Squeeze", "Unsqueeze"});
}

}  // namespace opfit
