#include "transform/compare/rounding.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "core/ops/call.h"
#include "core/ops/cast.h"

namespace opfit {
namespace {

constexpr int kScalesTried = 3;

// The multiples of `step` from `lowest` to `highest` steps.
struct Grid {
  double step = 1;
  double lowest = 0;
  double highest = 0;

  double nearest(double value) const {
    return std::clamp(std::floor((value / step) + 0.5), lowest, highest) * step;
  }
};

// Of the finite values and zero.
struct Span {
  double least = 0;
  double most = 0;

  void add(double value) {
    if (!std::isfinite(value)) return;
    least = std::min(least, value);
    most = std::max(most, value);
  }
};

Span span_of(const Tensor& floats) {
  Span span;
  for (const float value : floats.values<float>()) span.add(value);
  return span;
}

double error_on(const Grid& grid, const Tensor& floats) {
  double sum = 0;
  for (const float value : floats.values<float>()) {
    const double error = grid.nearest(value) - value;
    if (std::isfinite(error)) sum += error * error;
  }
  return sum;
}

// `grids` take turns, each for `run` elements.
Tensor on_grids(const Tensor& floats, std::span<const Grid> grids, std::int64_t run, DType type) {
  Tensor result(DType::kFloat32, floats.shape());
  for (std::int64_t first = 0; first < floats.size(); first += run) {
    const Grid grid = grids[(first / run) % grids.size()];
    std::ranges::transform(floats.values<float>().subspan(first, run),
                           result.mutable_values<float>().begin() + first,
                           [&](float value) { return static_cast<float>(grid.nearest(value)); });
  }
  return ops::cast(result, type);
}

double or_one(double step) { return step > 0 ? step : 1; }

}  // namespace

Tensor rounded_to_float(const Tensor& tensor, DType type) {
  return ops::cast(ops::cast(tensor, type), tensor.type());
}

Tensor rounded_to_fixed_point(const Tensor& tensor, int bits) {
  const Tensor floats = ops::cast(tensor, DType::kFloat32);
  const auto [least, most] = span_of(floats);
  const double half = std::exp2(bits - 1);
  const double needed = or_one(std::max(-least / half, most / (half - 1)));
  Grid grid{std::exp2(std::ceil(std::log2(needed))), -half, half - 1};
  Grid best = grid;
  double least_error = std::numeric_limits<double>::infinity();
  for (int tried = 0; tried < kScalesTried; ++tried, grid.step /= 2) {
    const double error = error_on(grid, floats);
    if (error >= least_error) break;
    least_error = error;
    best = grid;
  }
  return on_grids(floats, {&best, 1}, floats.size(), tensor.type());
}

Tensor rounded_to_affine(const Tensor& tensor, int bits) {
  const Tensor floats = ops::cast(tensor, DType::kFloat32);
  const auto [least, most] = span_of(floats);
  const double steps = std::exp2(bits) - 1;
  const double step = or_one((most - least) / steps);
  const double lowest = std::round(least / step);
  const Grid grid{step, lowest, lowest + steps};
  return on_grids(floats, {&grid, 1}, floats.size(), tensor.type());
}

Tensor rounded_by_channel(const Tensor& tensor, int bits, std::int64_t axis) {
  const Tensor floats = ops::cast(tensor, DType::kFloat32);
  const std::int64_t run = ops::volume(tensor.shape(), axis + 1, tensor.rank());
  std::vector<Span> spans(tensor.shape()[axis]);
  for (std::int64_t first = 0; first < floats.size(); first += run) {
    Span& span = spans[(first / run) % spans.size()];
    for (const float value : floats.values<float>().subspan(first, run)) span.add(value);
  }
  const double highest = std::exp2(bits - 1) - 1;
  std::vector<Grid> grids;
  grids.reserve(spans.size());
  for (const auto [least, most] : spans)
    grids.push_back({or_one(std::max(-least, most) / highest), -highest, highest});
  return on_grids(floats, grids, run, tensor.type());
}

}  // namespace opfit
