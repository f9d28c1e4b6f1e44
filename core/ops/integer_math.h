// Layers that compute on 8-bit tensors. The QLinear operators and the executor's quantized layers
// both end here, so a layer gives the same kind of result however its file spells it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/tensor.h"
#include "core/model/graph.h"
#include "core/ops/number_format.h"

namespace opfit::ops {

// Below, `op` is "Conv", "Gemm" or "MatMul", and `node` holds its attributes.

// The axis of weights of `rank` that becomes the result's channels. A vector has none.
std::optional<std::int64_t> output_channel_axis(std::string_view op, const Node& node,
                                                std::int64_t rank);

// The int32 sums of products of x - zero_point and weights - zero_point.
Tensor integer_sums(std::string_view op, const Node& node, const Quantized& x,
                    const Quantized& weights);

// Those sums scaled, and in the per-tensor 8-bit format `result`; in float32 if that is null.
// `x` has one scale, and `weights` one or one for each output channel. A bias is int32 in the
// units of the sums, or float32 and real, or null.
Tensor integer_product(std::string_view op, const Node& node, const Quantized& x,
                       const Quantized& weights, const Tensor* bias, const Format* result);

// The mean over all but the first two axes, summed in int32. The formats are per tensor.
Tensor integer_global_average(const Quantized& x, const Format& result);

// "Add" or "Mul", with broadcasting. The formats are per tensor and have 8 bits.
Tensor combine_quantized(std::string_view op, const Quantized& a, const Quantized& b,
                         const Format& result, kernels::Rounding rounding);

}  // namespace opfit::ops
