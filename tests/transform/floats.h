#pragma once

#include <vector>

#include "core/base/tensor.h"

namespace opfit {

inline Tensor floats(const std::vector<float>& elements) {
  return Tensor::of<float>({std::ssize(elements)}, elements);
}

}  // namespace opfit
