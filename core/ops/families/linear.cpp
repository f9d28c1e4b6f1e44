// Convolutions, matrix products, distances and determinants of plain numbers.
#include <algorithm>
#include <cmath>

#include "core/ops/arithmetic.h"
#include "core/ops/cast.h"
#include "core/ops/evaluate.h"
#include "core/ops/products.h"
#include "core/ops/rearrange.h"
#include "core/ops/table.h"
#include "core/ops/window.h"

namespace opfit::ops {
namespace {

template <Tensor (*kConvolve)(const Node&, const Tensor&, const Tensor&)>
Tensor conv(const Call& call) {
  const Tensor& x = call.input(0);
  require_same_type(x, call.input(1));
  Tensor y = kConvolve(call.node, widened_float(x), widened(call.input(1)));
  if (const Tensor* bias = call.optional(2)) y = add(y, along_channels(widened(*bias), y));
  return cast(y, x.type());
}

Tensor factor(const Call& call, std::size_t index) {
  const Tensor& tensor = call.input(index);
  require_same_type(call.input(0), tensor);
  return as_factor(tensor);
}

Tensor scaled(const Tensor& x, float by) {
  if (by == 1) return x;
  if (!is_float(x.type())) fail("opfit does not apply alpha or beta to integers");
  return multiply(x, cast(scalar(by), x.type()));
}

Tensor mat_mul(const Call& call) {
  return cast(matrix_product(factor(call, 0), factor(call, 1)), call.input(0).type());
}

Tensor gemm(const Call& call) {
  const Node& node = call.node;
  Tensor y = scaled(general_product(node, factor(call, 0), factor(call, 1)), node.real("alpha", 1));
  if (const float beta = node.real("beta", 1); beta != 0 && call.optional(2) != nullptr) {
    y = add(y, expanded(scaled(factor(call, 2), beta), y.shape()));
  }
  return cast(y, call.input(0).type());
}

// By Gaussian elimination with partial pivoting, which overwrites the matrix.
double determinant_of(double* matrix, std::int64_t size) {
  const auto row = [&](std::int64_t index) { return matrix + (index * size); };
  double product = 1;
  for (std::int64_t k = 0; k < size; ++k) {
    std::int64_t pivot = k;
    for (std::int64_t i = k + 1; i < size; ++i) {
      if (std::isnan(row(i)[k]) || std::fabs(row(i)[k]) > std::fabs(row(pivot)[k])) pivot = i;
    }
    if (pivot != k) std::swap_ranges(row(k), row(k + 1), row(pivot));
    product *= pivot == k ? row(k)[k] : -row(k)[k];
    for (std::int64_t i = k + 1; i < size && row(k)[k] != 0; ++i) {
      const double share = row(i)[k] / row(k)[k];
      for (std::int64_t j = k + 1; j < size; ++j) row(i)[j] -= share * row(k)[j];
    }
  }
  return product;
}

Tensor determinant(const Call& call) {
  const Tensor& x = call.input(0);
  require_float(x);
  require_rank_from(x, 2, "the input");
  const std::int64_t size = x.shape().back();
  Tensor y(DType::kFloat64, extents(x.shape(), 0, x.rank() - 2));
  require_shape(x, joined(y.shape(), {size, size}), "the input");
  std::vector<double> matrices = x.to_doubles();
  for (std::int64_t index = 0; index < y.size(); ++index) {
    y.mutable_values<double>()[index] =
        determinant_of(matrices.data() + (index * size * size), size);
  }
  return cast(y, x.type());
}

// Between each row of one matrix and each of another.
Tensor distances(const Call& call) {
  const bool takes_roots = choice(call.node, "metric", {"sqeuclidean", "euclidean"}) == "euclidean";
  require_float(call.input(0));
  require_same_type(call.input(0), call.input(1));
  // In double, since the terms of close rows nearly cancel.
  const Tensor a = cast(call.input(0), DType::kFloat64);
  const Tensor b = cast(call.input(1), DType::kFloat64);
  const Tensor products = multiply(general_product(a, false, b, true), scalar(-2.0));
  const auto squares = [](const Tensor& rows) {
    return result_of("ReduceSumSquare", {&rows}, {{"axes", Integers{1}}});
  };
  const Tensor sums = add(add(products, squares(a)), transposed(squares(b), {1, 0}));
  const Tensor y = maximum(sums, scalar(0.0));
  return cast(takes_roots ? result_of("Sqrt", {&y}) : y, call.input(0).type());
}

Inference distance_types(const Signature& call) {
  if (!call.has(1) || call.rank(0).value_or(2) != 2 || call.rank(1).value_or(2) != 2)
    fail("it needs two matrices");
  const Dim first = call.dim(0, 1);
  const Dim second = call.dim(1, 1);
  if (first.size && second.size && first.size != second.size)
    fail("its rows have {} and {} elements", *first.size, *second.size);
  return {{Type{call.type(0).element, Dims{call.dim(0, 0), call.dim(1, 0)}}}};
}

}  // namespace

void add_linear_operators(Table& table) {
  constexpr OperandRoles kWithBias{kData, kWeights, kBias};
  table.add("Conv", &conv<convolution>, {kConvolution, {}, kWithBias});
  table.add("ConvTranspose", &conv<transposed_convolution>, {kConvolution, kTransposed, kWithBias});
  table.add("MatMul", mat_mul, {kMatrixProduct, {}, {kData, kWeights}});
  table.add("Gemm", gemm, {.family = kMatrixProduct, .roles = kWithBias, .ranks = fixed_ranks<2>});
  table.add(kMicrosoft, "CDist", distances,
            {.roles = {kData}, .growth = 1.5, .types = distance_types, .macs = matrix_macs});
  table.add("Det", determinant, {.growth = 1.5});
}

}  // namespace opfit::ops
