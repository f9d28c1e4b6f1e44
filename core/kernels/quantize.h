// The arithmetic of quantization, one element at a time. This is the definition: a faster kernel
// must give the same bits. It assumes the default rounding mode, ties to even.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace opfit::kernels {

// The integers that a format can store.
struct Range {
  std::int64_t lowest;
  std::int64_t highest;

  bool operator==(const Range&) const = default;
};

// NaN becomes the lowest.
inline std::int64_t saturate(double whole, Range range) {
  if (std::isnan(whole)) return range.lowest;
  return static_cast<std::int64_t>(
      std::clamp(whole, static_cast<double>(range.lowest), static_cast<double>(range.highest)));
}

// How a number of steps becomes a whole one.
enum class Rounding : std::uint8_t {
  // To the nearest, and ties to even. The two differ on ties when the zero point is odd.
  kBeforeZeroPoint,  // as QuantizeLinear
  kAfterZeroPoint,   // as QLinearAdd, QLinearMul and QLinearAveragePool
  kTiesAway,         // to the nearest, and ties away from zero, as TFLite
  // Kernel sets have none of these.
  kTiesUpward,  // as fixed-point hardware
  kDownward,
  kUpward,
};

// With the zero point added, and not yet saturated. `Real` is the precision of the arithmetic.
template <class Real>
double whole_steps(Real steps, double zero_point, Rounding rounding) {
  switch (rounding) {
    case Rounding::kAfterZeroPoint:
      return std::rint(steps + static_cast<Real>(zero_point));
    case Rounding::kTiesAway:
      return std::round(steps) + zero_point;
    case Rounding::kTiesUpward:
      return std::floor(steps + Real{0.5}) + zero_point;
    case Rounding::kDownward:
      return std::floor(steps) + zero_point;
    case Rounding::kUpward:
      return std::ceil(steps) + zero_point;
    default:
      return std::rint(steps) + zero_point;
  }
}

inline std::int64_t quantize(float real, float scale, std::int64_t zero_point, Range range,
                             Rounding rounding) {
  return saturate(whole_steps(real / scale, static_cast<double>(zero_point), rounding), range);
}

inline float dequantize(std::int64_t stored, float scale, std::int64_t zero_point) {
  return static_cast<float>(stored - zero_point) * scale;
}

// A NumberFormat of 8 bits with one scale, as the kernels take it.
struct ByteFormat {
  bool is_signed = false;
  float scale = 1;
  std::int32_t zero_point = 0;
  // For quantizing: within the type's range.
  std::int32_t lowest = 0;
  std::int32_t highest = 0;
  Rounding rounding = Rounding::kBeforeZeroPoint;

  bool operator==(const ByteFormat&) const = default;
};

inline std::int32_t quantize(float real, const ByteFormat& format) {
  return static_cast<std::int32_t>(quantize(real, format.scale, format.zero_point,
                                            {format.lowest, format.highest}, format.rounding));
}

// From a sum of products to a real number, or to the steps of another format.
struct Rescale {
  float multiplier = 1;
  std::int32_t bias = 0;  // in the units of the sum
  float offset = 0;       // in the units of the result
};

inline float rescale(std::int32_t sum, const Rescale& by) {
  return (static_cast<float>(std::int64_t{sum} + by.bias) * by.multiplier) + by.offset;
}

inline std::int64_t requantize(std::int32_t sum, const Rescale& by, std::int64_t zero_point,
                               Range range) {
  return quantize(rescale(sum, by), 1, zero_point, range, Rounding::kBeforeZeroPoint);
}

}  // namespace opfit::kernels
