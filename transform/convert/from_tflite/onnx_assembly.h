// An Assembly of ONNX's operators. They compute with real numbers: each quantized tensor gets its
// DequantizeLinear and its QuantizeLinear at the end.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "transform/convert/assembly.h"

namespace opfit::conversion::from_tflite {

class OnnxAssembly final : public Assembly {
 public:
  void need_opset(int opset) { opset_ = std::max(opset_, opset); }
  Held int64s(const Shape& values);
  // For an operator on `x`.
  Held scalar_for(const Held& x, double value);

  // The same real numbers, rounded if need be.
  Held as(const Held& x, const Format& format);
  // The same stored numbers, in another type or standing for other real ones.
  Held relabelled(const Held& x, const Format& format);

  Held sliced(const Held& x, const Shape& begins, const Shape& sizes, const Shape& steps);

  Translation finish() &&;

 private:
  class Writer;

  Held add_transpose(const Held& x, const Order& order) override;
  Held add_reshape(const Held& x, const Shape& shape) override;
  std::int64_t broadcast_rank(std::string_view /*op*/) const override { return INT64_MAX; }

  int opset_ = 18;
};

// Floats, for anything that stands for real numbers.
inline Format unrounded(const Format& format) { return format.is_quantized() ? Format{} : format; }

}  // namespace opfit::conversion::from_tflite
