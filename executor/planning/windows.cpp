#include "executor/planning/windows.h"

#include "core/kernels/layers/pool.h"
#include "core/ops/call.h"
#include "core/ops/window.h"
#include "executor/planning/byte_formats.h"

namespace opfit::executor {

Shape extents_of_image(const Tensor& x) { return ops::extents(x.shape(), 1, x.rank() - 1); }

Shape result_shape(const Tensor& x, const ops::Window& window, std::int64_t channels) {
  return ops::joined(ops::joined({x.shape()[0]}, window.output), {channels});
}

kernels::Images images_of(const Tensor& x, const ops::Window& window) {
  const kernels::Geometry geometry = ops::geometry_of(window, extents_of_image(x));
  return {.element = *element_of(x.type()),
          .data = x.bytes().data(),
          .count = x.shape()[0],
          .height = geometry[x.rank() == 3 ? 2 : 1],
          .width = geometry[x.rank() == 3 ? 1 : 2],
          .channels = x.shape().back()};
}

Tensor largest_of(const Tensor& x, const ops::Window& window, Workspace& workspace) {
  Tensor y = workspace.tensor(x.type(), result_shape(x, window, x.shape().back()));
  kernels::pool_largest(workspace.machine(), images_of(x, window), y.mutable_bytes().data());
  return y;
}

}  // namespace opfit::executor
