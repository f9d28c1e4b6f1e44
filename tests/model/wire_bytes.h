// Protobuf's bytes, for what ONNX's text format lacks: sparse tensors and a node's metadata.
#pragma once

#include <cstdint>
#include <string>

#include "core/base/tensor.h"

namespace opfit {

inline std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 128; value /= 128) bytes += static_cast<char>(128 + (value % 128));
  return bytes + static_cast<char>(value);
}

inline std::string numbers(int number, const Shape& values) {
  std::string bytes;
  for (const std::int64_t value : values) bytes += varint(number * 8ULL) + varint(value);
  return bytes;
}

inline std::string part(int number, const std::string& content) {
  return varint((number * 8ULL) + 2) + varint(content.size()) + content;
}

}  // namespace opfit
