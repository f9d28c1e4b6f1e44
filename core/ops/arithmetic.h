// Element-wise arithmetic on two tensors of one type, with broadcasting. Integers wrap.
#pragma once

#include "core/base/tensor.h"

namespace opfit::ops {

Tensor add(const Tensor& a, const Tensor& b);
Tensor subtract(const Tensor& a, const Tensor& b);
Tensor multiply(const Tensor& a, const Tensor& b);
// Integers truncate, and throw on a zero divisor.
Tensor divide(const Tensor& a, const Tensor& b);
// A NaN in either operand wins.
Tensor maximum(const Tensor& a, const Tensor& b);
Tensor minimum(const Tensor& a, const Tensor& b);

}  // namespace opfit::ops
