// How stored numbers stand for real ones: real = (stored - zero_point) * scale.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/tensor.h"
#include "core/kernels/quantize.h"

namespace opfit {

// All that an integer type holds; nothing for any other.
kernels::Range integer_range(DType type);

// All of a format but its scales and zero points, so it is known without reading a tensor.
struct Encoding {
  DType type = DType::kUnknown;
  kernels::Range range = integer_range(type);  // a quantizer may use less than all
  kernels::Rounding rounding = kernels::Rounding::kBeforeZeroPoint;
  std::int64_t axis = 1;  // along which there are several scales; may be negative
  std::int64_t block_size = 0;
  std::optional<std::int64_t> position;  // a binary point, which makes the scale 2^-position
  DType precision = DType::kUnknown;     // of the division by the scale, if one is asked for
};

struct NumberFormat : Encoding {
  // Each has one number, or one for each index along the axis, or one for each block.
  std::vector<double> scales{1};
  std::vector<double> zero_points{0};
  DType scale_type = DType::kFloat32;

  bool is_per_tensor() const { return scales.size() == 1 && zero_points.size() == 1; }

  // Of one channel or block.
  double scale(std::size_t at = 0) const { return scales[std::min(at, scales.size() - 1)]; }
  double zero_point(std::size_t at = 0) const {
    return zero_points[std::min(at, zero_points.size() - 1)];
  }
  double least(std::size_t at = 0) const { return real(static_cast<double>(range.lowest), at); }
  double most(std::size_t at = 0) const { return real(static_cast<double>(range.highest), at); }

  // These compute in double, and keep NaN.
  double real(double stored, std::size_t at = 0) const {
    return (stored - zero_point(at)) * scale(at);
  }
  double stored(double real, std::size_t at = 0) const {
    return std::clamp(kernels::whole_steps(real / scale(at), zero_point(at), rounding),
                      static_cast<double>(range.lowest), static_cast<double>(range.highest));
  }
};

namespace ops {

// For a tensor of `shape`, which is empty where there can only be one scale. A null scale is 1, and
// a null zero point 0. Throws a refusal unless they fit the shape.
NumberFormat make_format(const Encoding& encoding, const Tensor* scale, const Tensor* zero_point,
                         const Shape& shape = {});
// Throws a refusal unless it has 8 bits and one scale.
kernels::ByteFormat byte_format(const NumberFormat& format);

struct Quantized {
  Tensor stored;
  NumberFormat format;
};

// As the operators do it, in float32.
Tensor quantize(const Tensor& real, const NumberFormat& format);
Tensor dequantize(const Quantized& x);
// stored - zero_point, as int16. Throws unless `x` has 8 bits.
Tensor centred(const Quantized& x);

// As a tool that writes or emulates a model does it, in double.
std::vector<double> real_values(const Quantized& x);
std::vector<double> stored_values(std::vector<double> reals, const Shape& shape,
                                  const NumberFormat& format);
// Floats, as the nearest that the format holds. NaN stays.
Tensor rounded(const Tensor& real, const NumberFormat& format);

}  // namespace ops
}  // namespace opfit
