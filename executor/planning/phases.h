// A transposed convolution is a few plain ones. Along each axis, the outputs that lie a whole
// number of strides apart are a phase, and they all take the same taps of the window, in reverse.
#pragma once

#include <cstdint>

#include "core/kernels/geometry.h"
#include "core/kernels/layers/filters.h"

namespace opfit::executor {

class Phases {
 public:
  struct Phase {
    std::int64_t first_tap;
    kernels::WindowAxis window;  // of the plain convolution
  };

  // Only the kernel, the stride and the dilation are read.
  explicit Phases(const kernels::WindowAxis& axis);

  // A phase's first tap is below this.
  std::int64_t first_taps() const;
  // Narrows the axis of some weights to the taps of a phase. Gives the offset of the new first.
  std::int64_t select_taps(std::int64_t first_tap, kernels::Axis& weights) const;
  // The phase of `axis` that starts at that output, which is below the stride.
  Phase at(const kernels::WindowAxis& axis, std::int64_t first_output) const;

 private:
  std::int64_t taps_from(std::int64_t first_tap) const;

  std::int64_t kernel_;
  std::int64_t tap_step_;
  std::int64_t input_step_;  // from one of a phase's taps to the next
};

}  // namespace opfit::executor
