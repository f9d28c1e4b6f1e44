// Float tensors rounded to what a narrower format can hold. Each keeps its type and shape.
#pragma once

#include <cstdint>

#include "core/base/tensor.h"

namespace opfit {

// Through the float type `type` and back.
Tensor rounded_to_float(const Tensor& tensor, DType type);

// The rest round to integers of `bits` bits, with a scale that suits the tensor's finite values.
// NaN stays, and infinities saturate.

// One scale that is a power of two, and no zero point. Of the finest scale that holds every value
// and the next two, which saturate, it takes the one with the least error. Ties round upward.
Tensor rounded_to_fixed_point(const Tensor& tensor, int bits);
// One scale and a zero point, spanning the values and zero.
Tensor rounded_to_affine(const Tensor& tensor, int bits);
// No zero point, and a scale for each index along `axis`.
Tensor rounded_by_channel(const Tensor& tensor, int bits, std::int64_t axis);

}  // namespace opfit
