// Between a channels-first tensor with a Window and what the kernels take.
#pragma once

#include "core/base/tensor.h"
#include "core/kernels/geometry.h"
#include "core/ops/window.h"

namespace opfit::ops {

// The extents after the batch and the channels. Throws unless there are one to three.
Shape spatial_extents(const Tensor& x);
kernels::Geometry geometry_of(const Window& window, const Shape& input);
// One value for each channel, shaped to broadcast against `x`. Throws if the count is wrong.
Tensor along_channels(const Tensor& values, const Tensor& x);

}  // namespace opfit::ops
