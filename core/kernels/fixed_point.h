// Scaling by integers alone, as TFLite does it. This is the definition: a faster kernel must give
// the same bits.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace opfit::kernels {

// a * b / 2^31, to the nearest and ties upward. They are not both the lowest int32.
inline std::int32_t high_product(std::int32_t a, std::int32_t b) {
  return static_cast<std::int32_t>(((std::int64_t{a} * b) + (std::int64_t{1} << 30)) >> 31);
}

// x / 2^bits, to the nearest and ties away from zero. `bits` is from 0 to 62.
inline std::int32_t halved(std::int32_t x, int bits) {
  const std::int64_t half = (std::int64_t{1} << bits) >> 1;
  return static_cast<std::int32_t>((x + half - (x < 0 && bits > 0 ? 1 : 0)) >> bits);
}

// The real number mantissa * 2^(exponent - 31).
struct Multiplier {
  // One that is too small or no number becomes 0, and one that is too large saturates.
  static Multiplier of(double real) {
    if (std::isnan(real)) return {};
    int exponent = 0;
    const double fraction = std::frexp(std::clamp(real, -0x1p29, 0x1p29), &exponent);
    const std::int64_t mantissa = std::llround(fraction * 0x1p31);
    const int carry = std::abs(mantissa) > INT32_MAX ? 1 : 0;
    if (exponent + carry < -31) return {};
    return {static_cast<std::int32_t>(mantissa >> carry), exponent + carry};
  }

  std::int32_t left_shift() const { return std::max(exponent, 0); }
  std::int32_t right_shift() const { return std::max(-exponent, 0); }

  // It rounds twice. A product that no int32 holds wraps.
  std::int32_t times(std::int32_t x) const {
    return halved(high_product(x << left_shift(), mantissa), right_shift());
  }

  // For the sums of 16-bit operands. It rounds once, but keeps only 15 bits of the mantissa.
  std::int64_t times_wide(std::int64_t x) const {
    constexpr std::int64_t kFar = std::int64_t{1} << 47;
    const std::int64_t narrow = std::min<std::int64_t>((mantissa + 0x8000LL) >> 16, INT16_MAX);
    const int bits = std::max(15 - exponent, 1);
    return ((std::clamp(x, -kFar, kFar) * narrow) + (std::int64_t{1} << (bits - 1))) >> bits;
  }

  std::int32_t mantissa = 0;
  std::int32_t exponent = 0;
};

// A sum or a difference of two formats. Each operand, less its zero point, gains `headroom` bits
// and is scaled to a common unit.
struct FixedSum {
  std::int32_t of(std::int32_t first, std::int32_t second) const {
    const std::int32_t x = a.times(first << headroom);
    const std::int32_t y = b.times(second << headroom);
    return result.times(subtracts ? x - y : x + y);
  }

  std::int32_t headroom = 0;
  Multiplier a;  // these two are at most a half
  Multiplier b;
  Multiplier result;
  bool subtracts = false;
};

}  // namespace opfit::kernels
