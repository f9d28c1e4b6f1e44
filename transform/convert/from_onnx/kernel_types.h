// The types and formats that LiteRT's kernels take, beside float32.
#pragma once

#include <optional>
#include <string_view>

#include "transform/convert/format.h"

namespace opfit::conversion::from_onnx {

bool takes_quantized(std::string_view op, DType type);
bool takes_plain(std::string_view op, DType type);

// The only format in which `op` gives that type; empty if it has a choice.
std::optional<Format> fixed_format(std::string_view op, DType type);

}  // namespace opfit::conversion::from_onnx
