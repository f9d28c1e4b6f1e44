#pragma once

#include <cstdint>
#include <span>

#include "core/base/tensor.h"
#include "core/model/graph.h"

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

}  // namespace opfit::ops
