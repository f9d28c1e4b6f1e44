// Functions of fixed-point numbers, computed in integers alone, to the bits that LiteRT gets.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/base/tensor.h"
#include "core/kernels/fixed_point.h"

namespace opfit::ops::lite {

// Arithmetic on signed numbers of 16 or 32 bits. An argument has `whole` bits before its point, and
// a result none.
class Fractions {
 public:
  explicit constexpr Fractions(int bits) : bits_(bits) {}

  std::int32_t product(std::int64_t a, std::int64_t b) const;
  // x * 2^exponent, rounded and saturated.
  std::int32_t shifted(std::int64_t x, int exponent) const;

  // `x` is at most 0.
  std::int32_t exp(std::int32_t x, int whole) const;
  // 1 / (1 + x), for x from 0 to 1.
  std::int32_t over_one_plus(std::int32_t x) const;
  std::int32_t logistic(std::int32_t x, int whole) const;
  std::int32_t tanh(std::int32_t x, int whole) const;

 private:
  std::int32_t highest() const { return INT32_MAX >> (32 - bits_); }
  std::int32_t constant(double real, int whole = 0) const;
  std::int32_t exp_near_zero(std::int32_t x) const;
  std::int32_t two_over_one_plus(std::int32_t x) const;

  int bits_;
};

inline constexpr Fractions kFractions16(16);
inline constexpr Fractions kFractions32(32);

// Of a positive integer.
kernels::Multiplier inverse_of(std::uint32_t x);
kernels::Multiplier inverse_root_of(std::int32_t x);

// A function of an int16, as straight lines between 513 points.
class Interpolation {
 public:
  struct Axis {
    double scale;
    std::int32_t zero_point;
  };

  // `function` takes and gives tensors of `precision`, which is float32 or float64.
  Interpolation(const Axis& x, const Axis& y, DType precision,
                const std::function<Tensor(const Tensor&)>& function);

  std::int32_t operator()(std::int32_t x) const;

 private:
  std::vector<std::int32_t> points_;
};

}  // namespace opfit::ops::lite
