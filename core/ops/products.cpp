#include "core/ops/products.h"

#include "core/kernels/convolution.h"
#include "core/kernels/matrix.h"
#include "core/ops/call.h"
#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "core/ops/walk.h"
#include "core/ops/window.h"

namespace opfit::ops {
namespace {

DType sum_type(const Tensor& a, const Tensor& b) {
  require_same_type(a, b);
  return a.type() == DType::kInt16 ? DType::kInt32 : a.type();
}

template <class Visitor>
void visit_factor(DType type, Visitor visitor) {
  if (type == DType::kInt16) return visitor(std::type_identity<std::int16_t>{});
  visit_float(type, visitor);
}

Shape kernel_of(const Node& node, const Tensor& x, const Tensor& weights) {
  require_rank(weights, x.rank(), "the weights");
  Shape kernel = spatial_extents(weights);
  if (const Shape declared = node.integers("kernel_shape");
      !declared.empty() && declared != kernel) {
    fail("kernel_shape is {}, but the weights are {}", listed(declared), listed(weights.shape()));
  }
  return kernel;
}

// `weights` are [out channels, in channels of a group, kernel...].
Tensor convolved(const Tensor& x, const Tensor& weights, std::int64_t groups, const Window& window,
                 bool transposed) {
  const Shape& filters = weights.shape();
  Tensor y(sum_type(x, weights), joined({x.shape()[0], filters[0]}, window.output));
  if (y.size() == 0 || x.size() == 0) return y;
  const kernels::Convolution conv{.batch = x.shape()[0],
                                  .groups = groups,
                                  .in_channels = filters[1],
                                  .out_channels = filters[0] / groups,
                                  .geometry = geometry_of(window, spatial_extents(x)),
                                  .transposed = transposed};
  visit_factor(x.type(), [&]<class T>(std::type_identity<T>) {
    kernels::convolve(conv, x.values<T>().data(), weights.values<T>().data(),
                      y.mutable_values<kernels::SumOf<T>>().data());
  });
  return y;
}

// A stack of matrices in the last two axes of a tensor.
struct Matrices {
  const Tensor& tensor;
  bool transposed = false;

  Shape batch() const { return extents(tensor.shape(), 0, tensor.rank() - 2); }
  std::int64_t rows() const { return tensor.shape()[tensor.rank() - (transposed ? 1 : 2)]; }
  std::int64_t columns() const { return tensor.shape()[tensor.rank() - (transposed ? 2 : 1)]; }

  template <class T>
  kernels::MatrixView<T> view(std::int64_t index) const {
    const T* data = &tensor.values<T>()[index * rows() * columns()];
    if (transposed) return {data, 1, rows()};
    return {data, columns(), 1};
  }
};

Tensor multiplied(const Matrices& a, const Matrices& b) {
  if (a.columns() != b.rows()) {
    fail("cannot multiply a {}x{} matrix by a {}x{} one", a.rows(), a.columns(), b.rows(),
         b.columns());
  }
  const kernels::MatrixSizes sizes{.rows = a.rows(), .depth = b.rows(), .columns = b.columns()};
  const Shape batch = broadcast_shape(a.batch(), b.batch());
  Tensor y(sum_type(a.tensor, b.tensor), joined(batch, {sizes.rows, sizes.columns}));
  if (y.size() == 0 || sizes.depth == 0) return y;
  const auto multiply_each = [&]<class T>(std::type_identity<T>) {
    auto* to = y.mutable_values<kernels::SumOf<T>>().data();
    Walk walk(batch, {broadcast_strides(a.batch(), batch), broadcast_strides(b.batch(), batch)});
    while (walk.next()) {
      for (std::int64_t i = 0; i < walk.length(); ++i, to += sizes.rows * sizes.columns) {
        kernels::multiply_matrices(sizes, a.view<T>(walk.at(0, i)), b.view<T>(walk.at(1, i)), to);
      }
    }
  };
  if (y.type() == DType::kUint64) {
    multiply_each(std::type_identity<std::uint64_t>{});
  } else {
    visit_factor(a.tensor.type(), multiply_each);
  }
  return y;
}

}  // namespace

void require_groups(std::int64_t groups, std::int64_t channels, const Tensor& x,
                    const Tensor& weights) {
  if (groups < 1 || weights.shape()[0] % groups != 0 || channels != x.shape()[1]) {
    fail("weights of {} with group = {} do not fit an input of {}", listed(weights.shape()), groups,
         listed(x.shape()));
  }
}

Tensor as_factor(const Tensor& x) {
  return is_integer(x.type()) ? cast(x, DType::kUint64) : widened_float(x);
}

Tensor convolution(const Node& node, const Tensor& x, const Tensor& weights) {
  const Window window = sliding_window(node, kernel_of(node, x, weights), spatial_extents(x));
  const std::int64_t groups = node.integer("group", 1);
  require_groups(groups, checked_product(weights.shape()[1], groups), x, weights);
  return convolved(x, weights, groups, window, false);
}

Tensor transposed_convolution(const Node& node, const Tensor& x, const Tensor& weights) {
  const Window window = transposed_window(node, kernel_of(node, x, weights), spatial_extents(x));
  const std::int64_t groups = node.integer("group", 1);
  require_groups(groups, weights.shape()[0], x, weights);
  const std::int64_t in = weights.shape()[0] / groups;
  const std::int64_t out = weights.shape()[1];
  const Tensor by_group = weights.reshaped(joined({groups, in, out}, window.kernel));
  const Shape filters = joined({checked_product(groups, out), in}, window.kernel);
  return convolved(x, with_axis_moved(by_group, 1, 2).reshaped(filters), groups, window, true);
}

Tensor matrix_product(const Tensor& a, const Tensor& b) {
  require_rank_from(a, 1, "the first factor");
  require_rank_from(b, 1, "the second factor");
  const Tensor y = multiplied({a.rank() == 1 ? a.reshaped({1, a.size()}) : a},
                              {b.rank() == 1 ? b.reshaped({b.size(), 1}) : b});
  Shape shape = y.shape();
  if (a.rank() == 1) shape.erase(shape.end() - 2);
  if (b.rank() == 1) shape.pop_back();
  return y.reshaped(shape);
}

Tensor general_product(const Tensor& a, bool transpose_a, const Tensor& b, bool transpose_b) {
  require_rank(a, 2, "the first factor");
  require_rank(b, 2, "the second factor");
  return multiplied({a, transpose_a}, {b, transpose_b});
}

Tensor general_product(const Node& node, const Tensor& a, const Tensor& b) {
  return general_product(a, node.integer("transA", 0) != 0, b, node.integer("transB", 0) != 0);
}

std::int64_t depth_axis(const Node& node) {
  if (node.integer("transA", 0) == 0) return -1;
  return node.integer("transBatchA", 0) != 0 ? 0 : -2;
}

Shape factor_axes(const Node& node, std::size_t factor, std::int64_t rank) {
  Shape order = first_integers(rank);
  if (rank < 2) return order;
  if (node.integer(factor == 0 ? "transBatchA" : "transBatchB", 0) != 0)
    std::rotate(order.begin(), order.begin() + 1, order.end() - 1);
  if (node.integer(factor == 0 ? "transA" : "transB", 0) != 0)
    std::swap(order[rank - 2], order.back());
  return order;
}

}  // namespace opfit::ops
