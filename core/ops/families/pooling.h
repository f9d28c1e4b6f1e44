#pragma once

#include "core/base/tensor.h"
#include "core/kernels/pooling.h"
#include "core/model/graph.h"

namespace opfit::ops {

// An average pool with the attributes of `node`. Under count_include_pad it divides by `padded`.
Tensor window_means(const Node& node, const Tensor& x, kernels::Divisor padded);

// Of an AveragePool that counts its padding. Below opset 19, onnxruntime also counts the cells that
// overhang the padding.
kernels::Divisor padded_divisor(const Node& node);

}  // namespace opfit::ops
