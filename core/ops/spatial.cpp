#include "core/ops/spatial.h"

#include "core/ops/call.h"

namespace opfit::ops {

Shape spatial_extents(const Tensor& x) {
  if (x.rank() < 3 || x.rank() > 5) {
    fail("an operand has rank {}, but opfit slides windows over ranks 3 to 5", x.rank());
  }
  return extents(x.shape(), 2, x.rank());
}

kernels::Geometry geometry_of(const Window& window, const Shape& input) {
  kernels::Geometry geometry;
  const std::size_t unused = geometry.size() - input.size();
  for (std::size_t axis = 0; axis < input.size(); ++axis) {
    geometry[unused + axis] = {.input = input[axis],
                               .output = window.output[axis],
                               .kernel = window.kernel[axis],
                               .stride = window.strides[axis],
                               .dilation = window.dilations[axis],
                               .pad_begin = window.pads_begin[axis],
                               .pad_end = window.pads_end[axis]};
  }
  return geometry;
}

Tensor along_channels(const Tensor& values, const Tensor& x) {
  require_rank_from(x, 2, "the input");
  require_shape(values, {x.shape()[1]}, "a value for each channel");
  return values.reshaped(joined(values.shape(), Shape(x.rank() - 2, 1)));
}

}  // namespace opfit::ops
