// Layers that compute on 8-bit tensors, one element at a time.
#pragma once

#include <string_view>

#include "core/base/tensor.h"
#include "core/model/graph.h"
#include "core/ops/number_format.h"

namespace opfit::ops {

// Below, `op` is "Conv", "Gemm" or "MatMul", and `node` holds its attributes.

// The int32 sums of products of x - zero_point and weights - zero_point.
Tensor integer_sums(std::string_view op, const Node& node, const Quantized& x,
                    const Quantized& weights);

// Those sums scaled, and in the per-tensor 8-bit format `result`; in float32 if that is null.
// `x` has one scale, and `weights` one or one for each output channel. A bias is int32 in the
// units of the sums, or float32 and real, or null.
Tensor integer_product(std::string_view op, const Node& node, const Quantized& x,
                       const Quantized& weights, const Tensor* bias, const NumberFormat* result);

// The mean over all but the first two axes, summed in int32. The formats are per tensor.
Tensor integer_global_average(const Quantized& x, const NumberFormat& result);

// "Add" or "Mul", with broadcasting. The formats are per tensor and have 8 bits.
Tensor combine_quantized(std::string_view op, const Quantized& a, const Quantized& b,
                         const NumberFormat& result);

}  // namespace opfit::ops
