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
};

// NaN becomes the lowest.
inline std::int64_t saturate(double whole, Range range) {
  if (std::isnan(whole)) return range.lowest;
  return static_cast<std::int64_t>(
      std::clamp(whole, static_cast<double>(range.lowest), static_cast<double>(range.highest)));
}

inline std::int64_t round_to_grid(float steps, std::int64_t zero_point, Range range) {
  return saturate(static_cast<double>(std::rint(steps)) + static_cast<double>(zero_point), range);
}

// The two differ on ties when the zero point is odd.
enum class Rounding : std::uint8_t {
  kBeforeZeroPoint,  // as QuantizeLinear
  kAfterZeroPoint,   // as QLinearAdd, QLinearMul and QLinearAveragePool
};

inline std::int64_t quantize(float real, float scale, std::int64_t zero_point, Range range,
                             Rounding rounding) {
  const float steps = real / scale;
  if (rounding == Rounding::kBeforeZeroPoint) return round_to_grid(steps, zero_point, range);
  return round_to_grid(steps + static_cast<float>(zero_point), 0, range);
}

inline float dequantize(std::int64_t stored, float scale, std::int64_t zero_point) {
  return static_cast<float>(stored - zero_point) * scale;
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
  return round_to_grid(rescale(sum, by), zero_point, range);
}

}  // namespace opfit::kernels
