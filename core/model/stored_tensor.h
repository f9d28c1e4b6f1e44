#pragma once

#include <memory>
#include <string_view>

#include "core/base/tensor.h"

namespace onnx {
class TensorProto;
}

namespace opfit {

namespace tflite {
struct Sparsity;
}

// A constant that is still in its file. It lives as long as the Graph that it came from.
struct StoredTensor {
  DType type = DType::kUnknown;
  Shape shape;
  const onnx::TensorProto* proto = nullptr;
  std::string_view mapped;            // the elements, unless `proto` holds them; may be misaligned
  std::shared_ptr<const void> owner;  // of `mapped`, where there is no `proto`
  std::shared_ptr<const tflite::Sparsity> sparsity;  // where `mapped` holds only some elements

  // For a TFLite graph. It shares the elements, or packs them if they are narrower than a byte.
  static StoredTensor of(const Tensor& tensor);

  // Copies the elements out. Throws for strings.
  Tensor read() const;
};

}  // namespace opfit
