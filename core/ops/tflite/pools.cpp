// Pools. They work on the stored integers, whatever the formats are.
#include <cmath>

#include "core/kernels/pooling.h"
#include "core/ops/arithmetic.h"
#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "core/ops/tflite/entries.h"
#include "core/ops/tflite/operands.h"
#include "core/ops/tflite/windows.h"

namespace opfit::ops::lite {
namespace {

struct Pool {
  Window window;
  Shape shape;
};

Pool pool_form(const Call& call) {
  const Shape& x = call.input(0).shape();
  const Window window = pool_window(call.node, x);
  return {window, images_shape(x[0], window.output, x[3])};
}

// In float64.
Tensor pooled_planes(const Tensor& x, const Pool& pool, bool takes_largest) {
  const Tensor planes = cast(with_axis_moved(x, 3, 1), DType::kFloat64);
  Tensor y = unfilled(DType::kFloat64, joined(extents(planes.shape(), 0, 2), pool.window.output));
  const kernels::Geometry geometry = geometry_of(pool.window, image_extents(x.shape()));
  const std::int64_t count = volume(planes.shape(), 0, 2);
  const double* from = planes.values<double>().data();
  double* to = y.mutable_values<double>().data();
  if (takes_largest) {
    kernels::max_pool(geometry, count, from, to, nullptr);
  } else {
    kernels::average_pool(geometry, count, kernels::Divisor::kInput, from, to);
  }
  return with_axis_moved(y, 1, 3);
}

Tensor largest_or_mean(const Call& call, const Pool& pool) {
  const Tensor& x = call.input(0);
  const Tensor y = pooled_planes(x, pool, call.node.op == "MAX_POOL_2D");
  if (is_float(x.type())) return activated(call.node, cast(y, x.type()));
  const kernels::Range range = is_quantized(stated_output(call.node))
                                   ? output_format(call.node).range
                                   : integer_range(x.type());
  const auto nearest = [range](double mean) { return kernels::saturate(std::round(mean), range); };
  return cast(each_of<double>(y, nearest), x.type());
}

Tensor root_mean_square(const Call& call, const Pool& pool) {
  const Tensor x = reals(call);
  const Tensor mean = cast(pooled_planes(multiply(x, x), pool, false), DType::kFloat32);
  return from_reals(call.node, activated(call.node, result_of("Sqrt", {&mean})));
}

}  // namespace

void add_pools(Entries& entries) {
  entries.add<pool_form, largest_or_mean>("AVERAGE_POOL_2D", "AveragePool");
  entries.add<pool_form, largest_or_mean>("MAX_POOL_2D", "MaxPool");
  entries.add<pool_form, root_mean_square>("L2_POOL_2D", "LpPool");
}

}  // namespace opfit::ops::lite
