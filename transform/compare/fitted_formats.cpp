#include "transform/compare/fitted_formats.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "core/ops/call.h"
#include "core/ops/cast.h"

namespace opfit {
namespace {

constexpr int kScalesTried = 3;

// Of the finite values and zero.
struct Span {
  double least = 0;
  double most = 0;

  Span& add(std::span<const float> values) {
    for (const double value : values) {
      if (!std::isfinite(value)) continue;
      least = std::min(least, value);
      most = std::max(most, value);
    }
    return *this;
  }
};

// Its type is only one that holds the range.
NumberFormat of_width(int bits) {
  const std::int64_t highest = INT64_MAX >> (64 - bits);
  return {{DType::kInt64, {-highest - 1, highest}, kernels::Rounding::kTiesUpward}};
}

double error_in(const NumberFormat& format, const Tensor& floats) {
  double sum = 0;
  for (const float value : floats.values<float>()) {
    const double error = format.real(format.stored(value)) - value;
    if (std::isfinite(error)) sum += error * error;
  }
  return sum;
}

double or_one(double step) { return step > 0 ? step : 1; }

}  // namespace

NumberFormat fixed_point_format(const Tensor& tensor, int bits) {
  const Tensor floats = ops::cast(tensor, DType::kFloat32);
  const auto [least, most] = Span().add(floats.values<float>());
  NumberFormat format = of_width(bits);
  const double needed = or_one(std::max(least / format.least(), most / format.most()));
  format.scales = {std::exp2(std::ceil(std::log2(needed)))};
  NumberFormat best = format;
  double least_error = std::numeric_limits<double>::infinity();
  for (int tried = 0; tried < kScalesTried; ++tried, format.scales[0] /= 2) {
    const double error = error_in(format, floats);
    if (error >= least_error) break;
    least_error = error;
    best = format;
  }
  return best;
}

NumberFormat affine_format(const Tensor& tensor, int bits) {
  const auto [least, most] = Span().add(ops::cast(tensor, DType::kFloat32).values<float>());
  NumberFormat format = of_width(bits);
  format.scales = {or_one((most - least) / (format.most() - format.least()))};
  format.zero_points = {static_cast<double>(format.range.lowest) -
                        std::round(least / format.scale())};
  return format;
}

NumberFormat channel_format(const Tensor& tensor, int bits, std::int64_t axis) {
  const Tensor floats = ops::cast(tensor, DType::kFloat32);
  NumberFormat format = of_width(bits);
  format.range.lowest = -format.range.highest;
  format.axis = ops::checked_axis(axis, tensor.rank());
  const std::int64_t run = ops::volume(tensor.shape(), format.axis + 1, tensor.rank());
  std::vector<Span> spans(tensor.shape()[format.axis]);
  for (std::int64_t first = 0; first < floats.size(); first += run)
    spans[(first / run) % spans.size()].add(floats.values<float>().subspan(first, run));
  format.scales.clear();
  for (const auto [least, most] : spans)
    format.scales.push_back(
        or_one(std::max(-least, most) / static_cast<double>(format.range.highest)));
  return format;
}

}  // namespace opfit
