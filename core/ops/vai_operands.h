// AMD's PyTorch quantizer writes QuantizeLinear(x, least, most, scale, zero_point, method, axis)
// and DequantizeLinear(x, scale, zero_point, axis) in the domain vai. Older releases have no axis.
#pragma once

#include <cstdint>

#include "core/ops/quantized_form.h"

namespace opfit::ops {

// Of a conversion.
inline bool has_settings_as_inputs(const Node& node) { return node.domain == "vai"; }

namespace vai {

inline constexpr std::size_t kLeast = 1;
inline constexpr std::size_t kMost = 2;
inline constexpr std::size_t kMethod = 5;

inline constexpr std::int64_t kDownward = 4;
inline constexpr std::int64_t kUpward = 7;

// The other methods differ only on ties. Those go to even here, as in the quantizer's own export
// to ONNX's operators.
constexpr bool rounds_to_nearest(std::int64_t method) {
  return method != kDownward && method != kUpward;
}

// Signed, unless only unsigned bytes would do.
constexpr DType type_holding(std::int64_t least, std::int64_t most) {
  if (least >= INT8_MIN && most <= INT8_MAX) return DType::kInt8;
  if (least >= 0 && most <= UINT8_MAX) return DType::kUint8;
  return least >= INT16_MIN && most <= INT16_MAX ? DType::kInt16 : DType::kInt32;
}

}  // namespace vai

// Indices into the inputs of any conversion.
struct ConversionSlots {
  std::size_t scale = 1;
  std::size_t zero_point = 2;
  std::size_t axis = kAbsent;
};

inline ConversionSlots conversion_slots(const Node& node) {
  if (!has_settings_as_inputs(node)) return {};
  return conversion_of(node) == Conversion::kQuantize ? ConversionSlots{3, 4, 6}
                                                      : ConversionSlots{1, 2, 3};
}

}  // namespace opfit::ops
