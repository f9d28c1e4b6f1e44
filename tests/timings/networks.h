// The networks whose timings have been published, rebuilt from their papers.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "timings/builder.h"

namespace opfit {

// As ONNX text. `name` is as in docs/estimates.md.
std::string network_text(const std::string& name, Numbers numbers);

Builder::Map inception_v1(Builder& net);
Builder::Map inception_v3(Builder& net);
// `width` is the channels of the first layer: 16 for YOLO11n, and 32 for YOLO11s.
Builder::Map yolo11(Builder& net, int width);

}  // namespace opfit
