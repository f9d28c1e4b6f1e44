#pragma once

#include <optional>
#include <string_view>

#include "core/model/graph.h"
#include "core/ops/window.h"

namespace opfit {

bool is_convolution(std::string_view op);
// Convolutions, and pools other than the global ones.
bool has_window(std::string_view op);

// The window of `node`, seen as the float operator `op`, over an input of rank 3 or more with its
// channels on axis 1. Empty if the kernel's size is unknown. Along an open axis, the output and any
// automatic padding mean nothing. Throws if the node is malformed.
std::optional<ops::Window> window_of(std::string_view op, const Node& node, const Dims& input,
                                     const Dims* weights);

// Whether a com.microsoft operator takes and gives NHWC.
bool is_channels_last(const Node& node);
Dims to_channels_first(Dims dims);
Dims to_channels_last(Dims dims);

}  // namespace opfit
