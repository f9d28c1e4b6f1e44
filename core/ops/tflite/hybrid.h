// Dynamic-range products: floats times quantized weights. LiteRT rounds the floats to 8 bits first,
// so the product is that of two tensors of real numbers, and a float kernel can compute it.
#pragma once

#include <cstdint>

#include "core/base/tensor.h"
#include "core/model/quantization.h"

namespace opfit::ops::lite {

// In float32, whatever they are stored in.
Tensor real_weights(const Tensor& weights, const StatedTensor& stated);
// Each run of `length` floats, at the nearest of 8-bit levels that span it.
Tensor rounded_rows(const Tensor& x, std::int64_t length, bool is_asymmetric);

}  // namespace opfit::ops::lite
