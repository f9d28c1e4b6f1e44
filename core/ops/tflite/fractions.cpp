#include "core/ops/tflite/fractions.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "core/kernels/quantize.h"
#include "core/ops/cast.h"

namespace opfit::ops::lite {
namespace {

constexpr int kSegments = 512;
constexpr int kSegmentBits = 7;

// Each point is moved by half the error in the middle of its segment.
template <class Real>
std::vector<std::int32_t> points_of(const Interpolation::Axis& x, const Interpolation::Axis& y,
                                    const std::function<Tensor(const Tensor&)>& function) {
  const auto real = [](const Interpolation::Axis& axis, std::int32_t stored) {
    return static_cast<Real>(axis.scale) * static_cast<Real>(stored - axis.zero_point);
  };
  const Real first = real(x, INT16_MIN);
  const Real step = (real(x, INT16_MAX) - first) / kSegments;
  std::vector<Real> places;
  for (int segment = 0; segment <= kSegments; ++segment) {
    places.push_back(first + (segment * step));
    places.push_back(segment < kSegments ? places.back() + (step / 2) : real(x, INT16_MAX));
  }
  const Tensor results = function(vector_of(places));
  const Real inverse = Real{65536} / (real(y, INT16_MAX) - real(y, INT16_MIN));
  const auto steps = [&](std::size_t place) { return results.values<Real>()[place] * inverse; };
  std::vector<std::int32_t> points;
  const auto add_point = [&](Real whole) {
    points.push_back(static_cast<std::int32_t>(kernels::saturate(whole, {INT16_MIN, INT16_MAX})));
  };
  for (std::size_t place = 0; place + 2 < places.size(); place += 2) {
    const Real start = std::round(steps(place));
    const Real error = std::round((steps(place + 2) + start) / 2) - std::round(steps(place + 1));
    add_point(std::isfinite(error) ? start - std::round(error / 2) : start);
  }
  add_point(std::round(steps(places.size() - 1)));
  return points;
}

}  // namespace

std::int32_t Fractions::product(std::int64_t a, std::int64_t b) const {
  const std::int64_t nearest = ((a * b) + (std::int64_t{1} << (bits_ - 2))) >> (bits_ - 1);
  return shifted(nearest, 0);
}

std::int32_t Fractions::shifted(std::int64_t x, int exponent) const {
  if (exponent < 0) return kernels::halved(static_cast<std::int32_t>(x), -exponent);
  return static_cast<std::int32_t>(
      std::clamp<std::int64_t>(x << std::min(exponent, 31), -highest() - 1, highest()));
}

std::int32_t Fractions::constant(double real, int whole) const {
  return kernels::halved(static_cast<std::int32_t>(std::llround(std::ldexp(real, 31 - whole))),
                         32 - bits_);
}

// From -1/4 to 0, by four terms of the series around -1/8.
std::int32_t Fractions::exp_near_zero(std::int32_t x) const {
  const std::int32_t at_centre = constant(0.8824969025845955);
  const std::int32_t d = x + constant(0.125);
  const std::int32_t square = product(d, d);
  const std::int32_t higher = shifted(product(square, square), -2) + product(square, d);
  const std::int32_t series = d + shifted(product(higher, constant(1.0 / 3)) + square, -1);
  return shifted(std::int64_t{at_centre} + product(at_centre, series), 0);
}

// Each bit of `x` from a quarter up is one constant factor.
std::int32_t Fractions::exp(std::int32_t x, int whole) const {
  static const auto kFactors = [] {
    std::array<double, 7> factors{};
    for (int bit = 0; bit < std::ssize(factors); ++bit)
      factors[bit] = std::exp(-std::ldexp(0.25, bit));
    return factors;
  }();
  if (x == 0) return highest();
  const std::int32_t quarter = 1 << (bits_ - 3 - whole);
  const std::int32_t rest = (x & (quarter - 1)) - quarter;
  const std::int64_t quarters = (std::int64_t{rest} - x) / quarter;
  if (quarters >> kFactors.size() != 0) return 0;
  std::int32_t result = exp_near_zero(shifted(rest, whole));
  for (std::size_t bit = 0; bit < kFactors.size(); ++bit) {
    if (((quarters >> bit) & 1) != 0) result = product(result, constant(kFactors[bit]));
  }
  return result;
}

// By three rounds of Newton's method. The result has two bits before its point.
std::int32_t Fractions::two_over_one_plus(std::int32_t x) const {
  const std::int64_t half = (std::int64_t{x} + highest() + 1) / 2;
  std::int32_t guess = constant(48.0 / 17, 2) + product(half, constant(-32.0 / 17, 2));
  for (int round = 0; round < 3; ++round) {
    guess += shifted(product(guess, constant(1, 2) - product(half, guess)), 2);
  }
  return guess;
}

std::int32_t Fractions::over_one_plus(std::int32_t x) const {
  return shifted(two_over_one_plus(x), 1);
}

std::int32_t Fractions::logistic(std::int32_t x, int whole) const {
  if (x == 0) return constant(0.5);
  const std::int32_t upper = over_one_plus(exp(x < 0 ? x : -x, whole));
  return x > 0 ? upper : highest() - upper;
}

std::int32_t Fractions::tanh(std::int32_t x, int whole) const {
  if (x == 0) return 0;
  const std::int32_t upper =
      shifted(two_over_one_plus(exp(x < 0 ? x : -x, whole + 1)) - constant(1, 2), 2);
  return x > 0 ? upper : -upper;
}

kernels::Multiplier inverse_of(std::uint32_t x) {
  const int zeros = std::countl_zero(x | 1U);
  const auto fraction = static_cast<std::int32_t>((x << zeros) & INT32_MAX);
  return {kFractions32.over_one_plus(fraction), zeros - 31};
}

// By five rounds of Newton's method, with three bits before the point.
kernels::Multiplier inverse_root_of(std::int32_t x) {
  if (x <= 1) return {INT32_MAX, 0};
  const Fractions& f = kFractions32;
  int right = 11;
  for (; x >= 1 << 29; x /= 4) ++right;
  for (; x < 1 << 27; x *= 4) --right;
  const std::int32_t half = f.shifted(x >> 1, -1);
  std::int32_t guess = 1 << 28;
  for (int round = 0; round < 5; ++round) {
    const std::int32_t cube = f.shifted(f.product(f.product(guess, guess), guess), 6);
    guess = f.shifted(f.product(3 << 27, guess) - f.product(half, cube), 3);
  }
  guess = f.product(guess, std::llround(std::numbers::sqrt2 * 0x1p30));
  return {guess << std::max(-right, 0), std::min(-right, 0)};
}

Interpolation::Interpolation(const Axis& x, const Axis& y, DType precision,
                             const std::function<Tensor(const Tensor&)>& function)
    : points_(precision == DType::kFloat32 ? points_of<float>(x, y, function)
                                           : points_of<double>(x, y, function)) {}

std::int32_t Interpolation::operator()(std::int32_t x) const {
  const std::int32_t place = std::clamp(x, INT16_MIN, INT16_MAX) - INT16_MIN;
  const std::int32_t start = points_[place >> kSegmentBits];
  const auto rise = static_cast<std::int16_t>(points_[(place >> kSegmentBits) + 1] - start);
  const std::int32_t along = place & ((1 << kSegmentBits) - 1);
  return static_cast<std::int16_t>(start +
                                   (((rise * along) + (1 << (kSegmentBits - 1))) >> kSegmentBits));
}

}  // namespace opfit::ops::lite
