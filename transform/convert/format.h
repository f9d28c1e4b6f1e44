#pragma once

#include <cstdint>
#include <vector>

#include "core/model/quantization.h"
#include "core/ops/number_format.h"

namespace opfit::conversion {

// How a tensor of the new model holds its numbers.
struct Format {
  DType type = DType::kFloat32;
  QuantizationPtr quantization;  // null for plain numbers

  static Format of(DType type, double scale, double zero_point);
  // Of a tensor of that rank. `numbers` has no blocks.
  static Format of(const NumberFormat& numbers, std::int64_t rank);

  bool is_quantized() const { return quantization != nullptr; }
  bool is_per_axis() const { return is_quantized() && quantization->scales.size() > 1; }
  // Whether it stands for real numbers, and not for integers or truths.
  bool is_real() const { return is_quantized() || is_float(type); }
  NumberFormat numbers() const;

  // The rest is for one with a single scale.
  double scale() const { return quantization->scales[0]; }
  double zero_point() const { return static_cast<double>(quantization->zero_points[0]); }
  // The same numbers in the other type of 8 bits, or in int16.
  Format retyped(DType other) const;
  // Whether it holds all from `least` to `most`, to within a step.
  bool covers(double least, double most) const;

  bool operator==(const Format& other) const;
};

}  // namespace opfit::conversion
