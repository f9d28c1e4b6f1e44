// Formats of signed integers of `bits` bits, each fitted to a float tensor's finite values.
#pragma once

#include <cstdint>

#include "core/ops/number_format.h"

namespace opfit {

// One scale that is a power of two, and no zero point. Of the finest scale that holds every value
// and the next two, which saturate, it takes the one with the least error.
NumberFormat fixed_point_format(const Tensor& tensor, int bits);
// One scale and a zero point, spanning the values and zero.
NumberFormat affine_format(const Tensor& tensor, int bits);
// No zero point, and a scale for each index along `axis`.
NumberFormat channel_format(const Tensor& tensor, int bits, std::int64_t axis);

}  // namespace opfit
