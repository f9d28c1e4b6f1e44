// Operators that read an image between its cells, at positions that are data.
#include <algorithm>
#include <cmath>

#include "core/ops/arithmetic.h"
#include "core/ops/cast.h"
#include "core/ops/products.h"
#include "core/ops/rearrange.h"
#include "core/ops/resampling.h"
#include "core/ops/table.h"
#include "core/ops/window.h"

namespace opfit::ops {
namespace {

enum class Filter : std::uint8_t { kNearest, kLinear, kCubic };
enum class Border : std::uint8_t { kZeros, kRepeat, kReflect };

// The weighted cells of a plane that make up one point, built one axis after another.
class Stencil {
 public:
  Stencil(Filter filter, Border border, bool aligns_corners)
      : filter_(filter), border_(border), margin_(aligns_corners ? 0 : 0.5) {}

  void start(double weight) { taps_.assign(1, {.index = 0, .weight = weight}); }

  void add_axis(double position, std::int64_t extent) {
    if (std::isnan(position)) fail("a position to sample at is NaN");
    position = std::clamp(position, -0x1p40, 0x1p40);
    if (filter_ == Filter::kNearest) position = std::nearbyint(position);
    // As in PyTorch, whose operator this is, a cubic's cells are moved inside but not its centre.
    if (filter_ != Filter::kCubic) position = inside(position, extent);
    earlier_.swap(taps_);
    taps_.clear();
    const int reach = filter_ == Filter::kCubic ? 2 : 1;
    for (int offset = 1 - reach; offset <= reach; ++offset) {
      const double cell = std::floor(position) + offset;
      const double distance = std::fabs(cell - position);
      const double weight = reach == 2 ? cubic_weight(distance, -0.75) : 1 - distance;
      const auto index = static_cast<std::int64_t>(inside(cell, extent));
      if (weight == 0 || index < 0 || index >= extent) continue;
      for (const Tap& tap : earlier_) {
        taps_.push_back({.index = (tap.index * extent) + index, .weight = tap.weight * weight});
      }
    }
  }

  // Samples `count` planes of `x` from `first` on, into elements of `y` that lie `stride` apart.
  void sample(const Tensor& x, std::int64_t first, std::int64_t count, Tensor& y, std::int64_t at,
              std::int64_t stride) const {
    const std::int64_t plane = volume(x.shape(), 2, x.rank());
    visit_float(x.type(), [&]<class T>(std::type_identity<T>) {
      const T* from = x.values<T>().data() + (first * plane);
      T* to = y.mutable_values<T>().data() + at;
      for (std::int64_t channel = 0; channel < count; ++channel, from += plane) {
        double sum = 0;
        for (const Tap& tap : taps_) sum += tap.weight * from[tap.index];
        to[channel * stride] = static_cast<T>(sum);
      }
    });
  }

 private:
  double inside(double position, std::int64_t extent) const {
    if (border_ == Border::kZeros) return position;
    const auto last = static_cast<double>(extent - 1);
    if (border_ == Border::kReflect && extent > 1) {
      position =
          std::fabs(std::remainder(position + margin_, 2 * (last + (2 * margin_)))) - margin_;
    }
    return std::max(0.0, std::min(position, last));
  }

  Filter filter_;
  Border border_;
  double margin_;
  std::vector<Tap> taps_;
  std::vector<Tap> earlier_;
};

Stencil grid_stencil(const Call& call, bool aligns_corners) {
  const std::string_view mode =
      choice(call.node, "mode", {"linear", "bilinear", "nearest", "cubic", "bicubic"});
  const std::string_view padding =
      choice(call.node, "padding_mode", {"zeros", "border", "reflection"});
  const Filter blend = mode.ends_with("cubic") ? Filter::kCubic : Filter::kLinear;
  const Border filled = padding == "border" ? Border::kRepeat : Border::kReflect;
  return {mode == "nearest" ? Filter::kNearest : blend,
          padding == "zeros" ? Border::kZeros : filled, aligns_corners};
}

// From -1 to 1, to cells. In the grid's own precision, which decides which way a near tie falls.
template <class T>
double grid_position(T place, std::int64_t extent, bool aligns_corners) {
  const auto cells = static_cast<T>(extent);
  return aligns_corners ? (place + 1) / 2 * (cells - 1) : (((place + 1) * cells) - 1) / 2;
}

Tensor grid_sample(const Call& call) {
  const Tensor x = widened_float(call.input(0));
  const Tensor grid = widened_float(call.input(1));
  require_rank_from(x, 3, "the input");
  require_rank(grid, x.rank(), "the grid");
  const std::int64_t axes = x.rank() - 2;
  const Shape size = extents(grid.shape(), 1, axes + 1);
  require_shape(grid, joined(joined({x.shape()[0]}, size), {axes}), "the grid");
  const bool aligns_corners = call.node.integer("align_corners", 0) != 0;
  Stencil stencil = grid_stencil(call, aligns_corners);
  const std::int64_t channels = x.shape()[1];
  const std::int64_t points = volume(size, 0, axes);
  Tensor y(x.type(), joined(extents(x.shape(), 0, 2), size));
  for (std::int64_t point = 0; y.size() != 0 && point < grid.size() / axes; ++point) {
    stencil.start(1);
    visit_float(grid.type(), [&]<class T>(std::type_identity<T>) {
      for (std::int64_t axis = 0; axis < axes; ++axis) {
        const T place = grid.values<T>()[((point + 1) * axes) - 1 - axis];
        const std::int64_t extent = x.shape()[2 + axis];
        stencil.add_axis(grid_position(place, extent, aligns_corners), extent);
      }
    });
    const std::int64_t first = point / points * channels;
    stencil.sample(x, first, channels, y, (first * points) + (point % points), points);
  }
  return cast(y, call.input(0).type());
}

// A row (x, y, 1) or (x, y, z, 1) for each cell, with coordinates from -1 to 1.
Tensor regular_grid(const Shape& size, bool aligns_corners) {
  const std::int64_t axes = std::ssize(size);
  Tensor grid(DType::kFloat64, joined(size, {axes + 1}));
  const std::int64_t cells = grid.size() / (axes + 1);
  double* to = grid.mutable_values<double>().data();
  for (std::int64_t cell = 0; cell < cells; ++cell) {
    std::int64_t rest = cell;
    for (std::int64_t axis = axes; axis-- > 0; rest /= size[axis]) {
      const std::int64_t span = size[axis] - (aligns_corners ? 1 : 0);
      if (span == 0) fail("an extent of 1 has no two corners to align");
      *to++ = static_cast<double>((2 * (rest % size[axis])) + 1 - size[axis]) /
              static_cast<double>(span);
    }
    *to++ = 1;
  }
  return grid.reshaped({cells, axes + 1});
}

// ONNX's own definition fails on a batch of one.
Tensor affine_grid(const Call& call) {
  const Tensor& theta = call.input(0);
  require_float(theta);
  const Shape size = integers_of(call.input(1), "size");
  const std::int64_t axes = std::ssize(size) - 2;
  if (axes != 2 && axes != 3) fail("size must hold 4 or 5 extents");
  require_shape(theta, {size[0], axes, axes + 1}, "theta");
  const Shape image = extents(size, 2, axes + 2);
  const Tensor y = matrix_product(regular_grid(image, call.node.integer("align_corners", 0) != 0),
                                  transposed(cast(theta, DType::kFloat64), {0, 2, 1}));
  return cast(y, theta.type()).reshaped(joined(joined({size[0]}, image), {axes}));
}

// What each weight of a DeformConv multiplies, as [batch, channels, kernel cells, output cells].
Tensor deformed_columns(const Call& call, const Tensor& x, const Window& window) {
  const std::int64_t axes = x.rank() - 2;
  const std::int64_t batch = x.shape()[0];
  const std::int64_t groups = call.node.integer("offset_group", 1);
  if (groups < 1 || x.shape()[1] % groups != 0) fail("offset_group is {}", groups);
  const std::int64_t cells = volume(window.kernel, 0, axes);
  const std::int64_t points = volume(window.output, 0, axes);
  const std::int64_t masks = checked_product(groups, cells);
  require_shape(call.input(2), joined({batch, checked_product(masks, axes)}, window.output),
                "offset");
  const Tensor* mask = call.optional(4);
  if (mask != nullptr) require_shape(*mask, joined({batch, masks}, window.output), "mask");
  const std::vector<double> offsets = call.input(2).to_doubles();
  const std::vector<double> weights =
      mask != nullptr ? mask->to_doubles() : std::vector<double>(offsets.size() / axes, 1);
  const Strides cell_strides = dense_strides(window.kernel);
  const Strides point_strides = dense_strides(window.output);
  const std::int64_t channels = x.shape()[1] / groups;
  Tensor columns(x.type(), {batch, x.shape()[1], cells, points});
  Stencil stencil(Filter::kLinear, Border::kZeros, false);
  for (std::int64_t at = 0; at < std::ssize(weights); ++at) {
    const std::int64_t point = at % points;
    const std::int64_t row = at / points;
    stencil.start(weights[at]);
    for (std::int64_t axis = 0; axis < axes; ++axis) {
      const std::int64_t regular =
          (point / point_strides[axis] % window.output[axis] * window.strides[axis]) +
          (row / cell_strides[axis] % window.kernel[axis] * window.dilations[axis]) -
          window.pads_begin[axis];
      const double offset = offsets[(((row * axes) + axis) * points) + point];
      stencil.add_axis(static_cast<double>(regular) + offset, x.shape()[2 + axis]);
    }
    const std::int64_t first = row / cells * channels;
    stencil.sample(x, first, channels, columns,
                   (((first * cells) + (row % cells)) * points) + point, cells * points);
  }
  return columns;
}

Tensor deform_conv(const Call& call) {
  require_same_type(call.input(0), call.input(1));
  const Tensor x = widened_float(call.input(0));
  const Tensor weights = widened(call.input(1));
  require_rank(weights, x.rank(), "the weights");
  const Window window = sliding_window(call.node, spatial_extents(weights), spatial_extents(x));
  const std::int64_t groups = call.node.integer("group", 1);
  const std::int64_t filters = weights.shape()[0];
  require_groups(groups, checked_product(weights.shape()[1], groups), x, weights);
  const Tensor columns = deformed_columns(call, x, window);
  const std::int64_t depth = volume(weights.shape(), 1, weights.rank());
  Tensor y = matrix_product(weights.reshaped({groups, filters / groups, depth}),
                            columns.reshaped({x.shape()[0], groups, depth, columns.shape().back()}))
                 .reshaped(joined({x.shape()[0], filters}, window.output));
  if (const Tensor* bias = call.optional(3)) y = add(y, along_channels(widened(*bias), y));
  return cast(y, call.input(0).type());
}

Count affine_grid_macs(const Signature& call, const Type& result) {
  return count_product(result.elements(), call.type(0).extent(-1));
}

}  // namespace

void add_sampling_operators(Table& table) {
  table.add("GridSample", grid_sample,
            {.properties = kTakesMaps | kReordersAxes, .roles = {kData}, .ranks = shared_rank<2>});
  table.add("AffineGrid", affine_grid, {.ranks = listed_rank<1>, .macs = affine_grid_macs});
  table.add("DeformConv", deform_conv,
            {.roles = {kData, kWeights, kData, kBias, kData},
             .growth = 2,
             .ranks = shared_rank<2>,
             .macs = convolution_macs});
}

}  // namespace opfit::ops
