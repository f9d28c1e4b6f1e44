#include "executor/planning/phases.h"

#include <algorithm>
#include <numeric>

#include "core/kernels/layers/band.h"

namespace opfit::executor {

Phases::Phases(const kernels::WindowAxis& axis)
    : kernel_(axis.kernel),
      tap_step_(axis.stride / std::gcd(axis.stride, axis.dilation)),
      input_step_(axis.dilation / std::gcd(axis.stride, axis.dilation)) {}

std::int64_t Phases::first_taps() const { return std::min(kernel_, tap_step_); }

std::int64_t Phases::taps_from(std::int64_t first_tap) const {
  return ((kernel_ - first_tap - 1) / tap_step_) + 1;
}

std::int64_t Phases::select_taps(std::int64_t first_tap, kernels::Axis& weights) const {
  const std::int64_t taps = taps_from(first_tap);
  const std::int64_t offset = (first_tap + ((taps - 1) * tap_step_)) * weights.stride;
  weights = {taps, -first_taps() * weights.stride};
  return offset;
}

Phases::Phase Phases::at(const kernels::WindowAxis& axis, std::int64_t first_output) const {
  kernels::WindowAxis window{.input = axis.input,
                             .output = ((axis.output - first_output - 1) / axis.stride) + 1,
                             .dilation = input_step_};
  for (std::int64_t tap = 0; tap < first_taps(); ++tap) {
    const std::int64_t position = first_output + axis.pad_begin - (tap * axis.dilation);
    if (position % axis.stride != 0) continue;
    window.kernel = taps_from(tap);
    window.pad_begin = ((window.kernel - 1) * input_step_) - (position / axis.stride);
    return {tap, window};
  }
  // No tap reaches these outputs. Any will do, if it sees only padding.
  window.kernel = taps_from(0);
  window.pad_begin = kernels::span_of(window, window.output);
  return {0, window};
}

}  // namespace opfit::executor
