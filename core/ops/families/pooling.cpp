// Pools with a sliding window, and the operators that spread windows out again. The global pools
// are mostly reductions.
#include "core/ops/families/pooling.h"

#include <cmath>
#include <numeric>

#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "core/ops/table.h"
#include "core/ops/window.h"

namespace opfit::ops {
namespace {

struct Pool {
  kernels::Geometry geometry;
  Shape shape;
  std::int64_t planes;
};

Pool pool_of(const Node& node, const Tensor& x) {
  const Shape input = spatial_extents(x);
  const Window window = sliding_window(node, node.integers("kernel_shape"), input);
  const Shape shape = joined(extents(x.shape(), 0, 2), window.output);
  return {.geometry = geometry_of(window, input),
          .shape = shape,
          .planes = volume(shape, 2, x.rank()) == 0 ? 0 : volume(shape, 0, 2)};
}

// From indices within a plane to indices within the tensor.
void number_across_planes(Tensor& winners, const kernels::Geometry& geometry, bool column_major) {
  using kernels::WindowAxis;
  const std::int64_t inputs = kernels::count_of(geometry, &WindowAxis::input);
  const std::int64_t outputs = kernels::count_of(geometry, &WindowAxis::output);
  std::int64_t position = 0;
  for (std::int64_t& winner : winners.mutable_values<std::int64_t>()) {
    if (winner < 0) fail("a window lies wholly in the padding, so its maximum has no index");
    if (column_major) {
      const auto [layer, row, column] = kernels::point_at(geometry, &WindowAxis::input, winner);
      winner = (((column * geometry[1].input) + row) * geometry[0].input) + layer;
    }
    winner += position++ / outputs * inputs;
  }
}

Outputs max_pool(const Call& call) {
  const Pool pool = pool_of(call.node, call.input(0));
  const DType type = call.input(0).type();
  const Tensor x = is_8_bit_integer(type) ? call.input(0) : widened_float(call.input(0));
  Tensor y(x.type(), pool.shape);
  const bool wants_winners = call.wants_output(1);
  Tensor winners(DType::kInt64, wants_winners ? pool.shape : Shape{0});
  const auto run = [&]<class T>(std::type_identity<T>) {
    kernels::max_pool(pool.geometry, pool.planes, x.values<T>().data(),
                      y.mutable_values<T>().data(),
                      wants_winners ? winners.mutable_values<std::int64_t>().data() : nullptr);
  };
  if (type == DType::kInt8) {
    run(std::type_identity<std::int8_t>{});
  } else if (type == DType::kUint8) {
    run(std::type_identity<std::uint8_t>{});
  } else {
    visit_float(x.type(), run);
  }
  number_across_planes(winners, pool.geometry, call.node.integer("storage_order", 0) != 0);
  return {cast(y, type), winners};
}

Tensor average_pool(const Call& call) {
  return window_means(call.node, call.input(0), padded_divisor(call.node));
}

// `sum` adds up a tensor of doubles over each window.
template <class Sum>
Tensor window_norms(const Call& call, Sum sum) {
  const Tensor& x = call.input(0);
  require_float(x);
  const auto order = static_cast<double>(call.node.integer("p", 2));
  if (order < 1) fail("p is {}, but must be positive", order);
  std::vector<double> powers = x.to_doubles();
  for (double& value : powers) value = std::pow(std::fabs(value), order);
  Tensor y = sum(Tensor::of(x.shape(), powers));
  for (double& value : y.mutable_values<double>()) value = std::pow(value, 1 / order);
  return cast(y, x.type());
}

Tensor lp_pool(const Call& call) {
  return window_norms(call, [&](const Tensor& powers) {
    Node node = call.node;
    node.attributes.emplace(node.attributes.begin(), "count_include_pad", std::int64_t{1});
    Tensor y = window_means(node, powers, kernels::Divisor::kWholeWindow);
    const Shape kernel = node.integers("kernel_shape");
    const auto cells = static_cast<double>(volume(kernel, 0, std::ssize(kernel)));
    for (double& value : y.mutable_values<double>()) value *= cells;
    return y;
  });
}

Tensor global_lp_pool(const Call& call) {
  require_rank_from(call.input(0), 2, "the input");
  return window_norms(call, [](const Tensor& powers) {
    const std::int64_t cells = volume(powers.shape(), 2, powers.rank());
    Tensor y(DType::kFloat64, joined(extents(powers.shape(), 0, 2), Shape(powers.rank() - 2, 1)));
    const double* plane = powers.values<double>().data();
    for (double& sum : y.mutable_values<double>()) {
      sum = std::accumulate(plane, plane + cells, 0.0);
      plane += cells;
    }
    return y;
  });
}

Tensor max_unpool(const Call& call) {
  const Tensor& x = call.input(0);
  require_shape(call.input(1), x.shape(), "the indices");
  const Window window =
      transposed_window(call.node, call.node.integers("kernel_shape"), spatial_extents(x));
  const Shape shape = joined(extents(x.shape(), 0, 2), window.output);
  // ONNX's tests count the indices in the smaller tensor, and runtimes in the larger.
  if (call.list("output_shape", 2).value_or(shape) != shape) {
    fail("opfit runs MaxUnpool only with the output_shape that its window gives, {}",
         listed(shape));
  }
  Tensor y(x.type(), shape);
  const std::size_t width = x.element_bytes();
  const std::byte* from = x.bytes().data();
  for (const std::int64_t index : integers_of(call.input(1), "the indices")) {
    if (index < 0 || index >= y.size()) fail("index {} is outside {}", index, listed(shape));
    copy_bytes(&y.mutable_bytes()[index * width], from, width);
    from += width;
  }
  return y;
}

// For each cell of the kernel and each place of the window, the cell of the image, or kOutside.
Integers covered_cells(const Window& window, const Shape& image) {
  const std::int64_t axes = std::ssize(image);
  const Shape shape = joined(window.kernel, window.output);
  const Strides strides = dense_strides(shape);
  Integers cells = first_integers(volume(shape, 0, 2 * axes));
  for (std::int64_t& cell : cells) {
    const auto along = [&, at = cell](std::int64_t axis) {
      return at / strides[axis] % shape[axis];
    };
    cell = 0;
    for (std::int64_t axis = 0; axis < axes && cell != kOutside; ++axis) {
      const std::int64_t position = (along(axis) * window.dilations[axis]) -
                                    window.pads_begin[axis] +
                                    (along(axes + axis) * window.strides[axis]);
      cell = position < 0 || position >= image[axis] ? kOutside : (cell * image[axis]) + position;
    }
  }
  return cells;
}

Tensor columns_to_image(const Call& call) {
  const Tensor x = widened(call.input(0));
  require_rank(x, 3, "the input");
  const Shape image = integers_of(call.input(1), "image_shape");
  const std::int64_t axes = std::ssize(image);
  const Window window = sliding_window(call.node, integers_of(call.input(2), "block_shape"), image);
  const std::int64_t block = volume(window.kernel, 0, axes);
  const std::int64_t channels = x.shape()[1] / block;
  require_shape(x, {x.shape()[0], channels * block, volume(window.output, 0, axes)}, "the input");
  Tensor y(x.type(), joined({x.shape()[0], channels}, image));
  const Integers cells = x.size() == 0 ? Integers{} : covered_cells(window, image);
  visit_wide(x.type(), [&]<class T>(std::type_identity<T>) {
    T* plane = y.mutable_values<T>().data();
    for (std::int64_t at = 0; at < x.size(); plane += volume(image, 0, axes)) {
      for (const std::int64_t cell : cells) {
        const Wrapping<T> term = x.values<T>()[at++];
        if (cell != kOutside) plane[cell] += term;
      }
    }
  });
  return cast(y, call.input(0).type());
}

}  // namespace

kernels::Divisor padded_divisor(const Node& node) {
  return node.opset < 19 ? kernels::Divisor::kWholeWindow : kernels::Divisor::kPaddedInput;
}

Tensor window_means(const Node& node, const Tensor& x, kernels::Divisor padded) {
  const Pool pool = pool_of(node, x);
  const auto divisor =
      node.integer("count_include_pad", 0) != 0 ? padded : kernels::Divisor::kInput;
  const Tensor wide = widened_float(x);
  Tensor y(wide.type(), pool.shape);
  visit_float(y.type(), [&]<class T>(std::type_identity<T>) {
    kernels::average_pool(pool.geometry, pool.planes, divisor, wide.values<T>().data(),
                          y.mutable_values<T>().data());
  });
  return cast(y, x.type());
}

void add_pooling_operators(Table& table) {
  table.add("MaxPool", max_pool, {kPool, kSelects | kKeepsFormat});
  table.add("AveragePool", average_pool, {kPool});
  table.add("LpPool", lp_pool, {kPool});
  table.add("GlobalLpPool", global_lp_pool, {kGlobalPool});
  table.add("MaxUnpool", max_unpool, {.ranks = shared_rank<2>});
  table.add("Col2Im", columns_to_image, {.growth = 2, .ranks = listed_rank<1, 2>});
}

}  // namespace opfit::ops
