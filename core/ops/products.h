// Sums of products, without bias or scaling: the core of Conv, Gemm and MatMul in any format.
//
// Both operands are float or double, or they are int16 and the sums are int32. Matrices may also
// be uint64.
#pragma once

#include "core/base/tensor.h"
#include "core/model/graph.h"

namespace opfit::ops {

// Throws unless the weights split into that many groups and `x` has the `channels` that they
// expect.
void require_groups(std::int64_t groups, std::int64_t channels, const Tensor& x,
                    const Tensor& weights);
// As a matrix product takes it. In two's complement, one unsigned product serves every integer
// type.
Tensor as_factor(const Tensor& x);

Tensor convolution(const Node& node, const Tensor& x, const Tensor& weights);
Tensor transposed_convolution(const Node& node, const Tensor& x, const Tensor& weights);

// Of a matrix product's first factor, the axis that is summed over.
std::int64_t depth_axis(const Node& node);

// The order of its axes in which FusedMatMul takes its first factor or its second.
Shape factor_axes(const Node& node, std::size_t factor, std::int64_t rank);

// As numpy.matmul.
Tensor matrix_product(const Tensor& a, const Tensor& b);
// Of two matrices, either of which may be transposed first.
Tensor general_product(const Tensor& a, bool transpose_a, const Tensor& b, bool transpose_b);
// The same, as a Gemm node's attributes say.
Tensor general_product(const Node& node, const Tensor& a, const Tensor& b);

}  // namespace opfit::ops
