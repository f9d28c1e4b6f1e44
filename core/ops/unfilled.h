#pragma once

#include <cstdlib>
#include <memory>
#include <utility>

#include "core/base/tensor.h"

namespace opfit::ops {

// A tensor for a caller that writes every element, without the cost of zeroing it first.
inline Tensor unfilled(DType type, Shape shape) {
  auto* memory = static_cast<std::byte*>(std::malloc(Tensor::bytes_for(type, shape)));
  if (memory == nullptr) return {type, std::move(shape)};  // which says what does not fit
  return {type, std::move(shape), std::shared_ptr<std::byte>(memory, std::free)};
}

}  // namespace opfit::ops
