#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/base/tensor.h"
#include "core/kernels/geometry.h"
#include "core/model/graph.h"
#include "core/ops/traits.h"

namespace opfit::ops {

// How a convolution or a pool slides over its input, with auto_pad and ceil_mode worked out.
// Every member has one entry for each spatial axis.
struct Window {
  Shape kernel;
  Shape strides;
  Shape dilations;
  Shape pads_begin;
  Shape pads_end;  // as declared: a last window under ceil_mode may reach further
  Shape output;
};

// These throw if the attributes are malformed or the window does not fit. `input` holds the
// spatial extents alone.
Window sliding_window(const Node& node, const Shape& kernel, std::span<const std::int64_t> input);
Window transposed_window(const Node& node, const Shape& kernel,
                         std::span<const std::int64_t> input);

// The window of `node`, seen as the operator of `traits`, over an input of rank 3 or more with its
// channels on axis 1. Empty if the kernel's size is unknown. Along an open axis, the output and any
// automatic padding mean nothing. Throws if the node is malformed.
std::optional<Window> window_of(const Traits& traits, const Node& node, const Dims& input,
                                const Dims* weights);

// Whether a com.microsoft operator takes and gives NHWC.
bool is_channels_last(const Node& node);
Dims to_channels_first(Dims dims);
Dims to_channels_last(Dims dims);

// The rest leads from a channels-first tensor with a Window to what the kernels take.

// The extents after the batch and the channels. Throws unless there are one to three.
Shape spatial_extents(const Tensor& x);
kernels::Geometry geometry_of(const Window& window, const Shape& input);
// One value for each channel, shaped to broadcast against `x`. Throws if the count is wrong.
Tensor along_channels(const Tensor& values, const Tensor& x);

}  // namespace opfit::ops
