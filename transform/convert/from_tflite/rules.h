// How each of TFLite's operators is written in ONNX's.
#pragma once

#include <map>
#include <string_view>

#include "transform/convert/from_tflite/lite_node.h"

namespace opfit::conversion::from_tflite {

using Rules = std::map<std::string_view, Rule>;

// Each is in the file of that name.
void add_functions(Rules& rules);
void add_movements(Rules& rules);
void add_reductions(Rules& rules);
void add_windows(Rules& rules);

}  // namespace opfit::conversion::from_tflite
