// Between a channels-last tensor of rank 3 or 4 with a Window, and what the kernels take.
#pragma once

#include "core/base/tensor.h"
#include "core/kernels/layers/images.h"
#include "core/ops/window.h"
#include "executor/workspace.h"

namespace opfit::executor {

Shape extents_of_image(const Tensor& x);
Shape result_shape(const Tensor& x, const ops::Window& window, std::int64_t channels);
// A single axis becomes the height.
kernels::Images images_of(const Tensor& x, const ops::Window& window);
// A MaxPool, each of whose windows holds a pixel.
Tensor largest_of(const Tensor& x, const ops::Window& window, Workspace& workspace);

}  // namespace opfit::executor
