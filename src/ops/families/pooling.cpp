// Pools with a sliding window. The global ones are reductions.
#include "ops/families/pooling.h"

#include "ops/cast.h"
#include "ops/spatial.h"
#include "ops/table.h"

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
  return window_means(call.node, call.input(0), kernels::Divisor::kPaddedInput);
}

}  // namespace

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
  table.add("MaxPool", max_pool);
  table.add("AveragePool", average_pool);
}

}  // namespace opfit::ops
