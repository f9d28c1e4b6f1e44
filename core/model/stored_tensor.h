#pragma once

#include <string_view>

#include "core/base/tensor.h"

namespace onnx {
class TensorProto;
}

namespace opfit {

// A constant that is still in its file. It lives as long as the Graph that it came from.
struct StoredTensor {
  DType type = DType::kUnknown;
  Shape shape;
  const onnx::TensorProto* proto = nullptr;
  std::string_view mapped;  // the elements, unless `proto` holds them; may be misaligned

  // Copies the elements out. Throws for strings.
  Tensor read() const;
};

}  // namespace opfit
