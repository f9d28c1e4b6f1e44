#pragma once

#include "core/ops/call.h"
#include "core/ops/window.h"

namespace opfit::ops::lite {

// A Conv that slides as the node does, over two axes or three.
Node sliding_twin(const Node& node, std::size_t axes);
// The extents between the batch and the channels.
inline Shape image_extents(const Shape& shape) { return extents(shape, 1, std::ssize(shape) - 1); }
inline Shape images_shape(std::int64_t batch, const Shape& image, std::int64_t channels) {
  return joined(joined({batch}, image), {channels});
}

// Of a pool over an input of that shape. Throws if they do not fit.
Window pool_window(const Node& node, const Shape& input);

}  // namespace opfit::ops::lite
