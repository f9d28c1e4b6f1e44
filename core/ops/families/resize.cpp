// Resize and Upsample, one axis after another.
#include <algorithm>
#include <cmath>

#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "core/ops/resampling.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

using Taps = std::vector<std::vector<Tap>>;

// Exporters pass an empty tensor for an input that they leave out.
std::vector<double> numbers_of(const Tensor* tensor) {
  return tensor == nullptr ? std::vector<double>{} : tensor->to_doubles();
}

std::vector<double> scales_of(const Node& node, const Tensor* input) {
  const auto* scales = node.find<std::vector<float>>("scales");
  return scales != nullptr ? std::vector<double>(scales->begin(), scales->end())
                           : numbers_of(input);
}

void apply_scale(ResizedAxis& axis, float scale, float bias_before_rounding) {
  axis.scale = scale;
  axis.exact_output = scale * static_cast<float>(axis.input);
  if (std::isnan(axis.exact_output) || scale <= 0 || axis.exact_output > 0x1p40F) {
    fail("cannot scale an extent of {} by {}", axis.input, scale);
  }
  axis.output = static_cast<std::int64_t>(axis.exact_output + bias_before_rounding);
}

void apply_sizes(const Node& node, const Integers& sizes, std::vector<ResizedAxis>& axes) {
  for (std::size_t index = 0; index < axes.size(); ++index) {
    ResizedAxis& axis = axes[index];
    axis.output = sizes[index];
    axis.exact_output = static_cast<float>(axis.output);
    axis.scale = axis.exact_output / static_cast<float>(axis.input);
  }
  const std::string_view policy =
      choice(node, "keep_aspect_ratio_policy", {"stretch", "not_larger", "not_smaller"});
  if (policy == "stretch" || axes.empty()) return;
  const auto [least, most] = std::ranges::minmax(axes, {}, &ResizedAxis::scale);
  const float scale = policy == "not_larger" ? least.scale : most.scale;
  for (ResizedAxis& axis : axes) apply_scale(axis, scale, 0.5F);
}

void apply_crop(const Call& call, std::vector<ResizedAxis>& axes) {
  const std::vector<double> region = numbers_of(call.optional(1));
  if (region.size() != 2 * axes.size()) fail("roi must hold a start and an end for each axis");
  for (std::size_t index = 0; index < axes.size(); ++index) {
    axes[index].crop_start = static_cast<float>(region[index]);
    axes[index].crop_end = static_cast<float>(region[index + axes.size()]);
  }
}

// onnxruntime aligns the corners of the result. From opset 19 on, ONNX's own tests have a
// shrunk one end where it would have without rounding.
void align_with_whole_pixels(const Node& node, std::vector<ResizedAxis>& axes) {
  if (node.text("coordinate_transformation_mode", "") != "align_corners") return;
  for (ResizedAxis& axis : axes) {
    if (node.opset < 19 || axis.scale >= 1) axis.exact_output = static_cast<float>(axis.output);
  }
}

// One for each of the `named` axes.
std::vector<ResizedAxis> resized_axes(const Call& call, const Integers& named) {
  std::vector<ResizedAxis> axes;
  for (const std::int64_t axis : named) axes.push_back({.input = call.input(0).shape()[axis]});
  const std::vector<double> scales = scales_of(call.node, call.optional(scales_input(call.node)));
  const Integers sizes = call.list("sizes", 3).value_or(Integers{});
  if ((!scales.empty() && !sizes.empty()) || scales.size() + sizes.size() != axes.size()) {
    fail("either scales or sizes must hold one value for each of {} axes", axes.size());
  }
  if (scales.empty()) apply_sizes(call.node, sizes, axes);
  for (std::size_t index = 0; index < scales.size(); ++index) {
    apply_scale(axes[index], static_cast<float>(scales[index]), 0);
  }
  align_with_whole_pixels(call.node, axes);
  if (crops(call.node)) {
    // ONNX's text and its shape inference disagree on the size of the result.
    if (!scales.empty()) fail("opfit needs sizes, not scales, for tf_crop_and_resize");
    apply_crop(call, axes);
  }
  return axes;
}

Tensor picked(const Tensor& x, std::int64_t axis, const Taps& taps, float outside) {
  Integers indices;
  for (const auto& cell : taps) indices.push_back(cell.empty() ? kOutside : cell.front().index);
  const Tensor fill = cast(scalar(outside), x.type());
  return taken(x, axis, indices, &fill);
}

// A cell of up to two taps, which is all that linear mode needs unless it is antialiased.
template <class T>
struct Pair {
  std::int64_t first;
  std::int64_t second;
  T first_weight;
  T second_weight;
};

// Empty if a cell has no taps, or more than two. A lone tap is halved, not paired with a weight of
// 0, which would turn an infinity into NaN.
template <class T>
std::vector<Pair<T>> pairs_of(const Taps& taps) {
  std::vector<Pair<T>> pairs;
  for (const std::vector<Tap>& cell : taps) {
    if (cell.empty() || cell.size() > 2) return {};
    const double share = static_cast<double>(cell.size()) / 2;
    pairs.push_back({cell.front().index, cell.back().index,
                     static_cast<T>(cell.front().weight * share),
                     static_cast<T>(cell.back().weight * share)});
  }
  return pairs;
}

// These blend one row of cells, each of `inner` elements.
template <class T>
void blend_pairs(const T* from, const std::vector<Pair<T>>& pairs, std::int64_t inner,
                 T* __restrict to) {
  if (inner == 1) {
    for (const Pair<T>& pair : pairs) {
      *to++ = (pair.first_weight * from[pair.first]) + (pair.second_weight * from[pair.second]);
    }
    return;
  }
  for (const Pair<T> pair : pairs) {
    const T* first = from + (pair.first * inner);
    const T* second = from + (pair.second * inner);
    for (std::int64_t i = 0; i < inner; ++i) {
      *to++ = (pair.first_weight * first[i]) + (pair.second_weight * second[i]);
    }
  }
}

template <class T>
void blend_taps(const T* from, const Taps& taps, std::int64_t inner, T outside, T* __restrict to) {
  for (const std::vector<Tap>& cell : taps) {
    std::fill_n(to, inner, cell.empty() ? outside : 0);
    for (const Tap& tap : cell) {
      const auto weight = static_cast<T>(tap.weight);
      for (std::int64_t i = 0; i < inner; ++i) to[i] += weight * from[(tap.index * inner) + i];
    }
    to += inner;
  }
}

Tensor blended(const Tensor& x, std::int64_t axis, const Taps& taps, float outside) {
  Shape shape = x.shape();
  shape[axis] = std::ssize(taps);
  Tensor y = unfilled(x.type(), shape);
  const std::int64_t inner = volume(shape, axis + 1, x.rank());
  visit_float(x.type(), [&]<class T>(std::type_identity<T>) {
    const std::vector<Pair<T>> pairs = pairs_of<T>(taps);
    T* to = y.mutable_values<T>().data();
    for (std::int64_t first = 0; first < x.size(); first += x.shape()[axis] * inner) {
      const T* from = &x.values<T>()[first];
      pairs.empty() ? blend_taps<T>(from, taps, inner, outside, to)
                    : blend_pairs(from, pairs, inner, to);
      to += shape[axis] * inner;
    }
  });
  return y;
}

// To the nearest, ties to even, for an integer type of up to 16 bits. NaN becomes the lowest.
template <class Stored>
Tensor rounded(const Tensor& real, DType type) {
  constexpr float kRounder = 0x1.8p23F;  // adding it leaves no fraction
  const auto count = static_cast<float>(1 << bit_width(type));
  const float lowest = is_signed_integer(type) ? -count / 2 : 0;
  const float highest = lowest + count - 1;
  Tensor y = unfilled(type, real.shape());
  Stored* __restrict to = y.mutable_values<Stored>().data();
  for (float value : real.values<float>()) {
    value = value > lowest ? value : lowest;
    value = value < highest ? value : highest;
    *to++ = static_cast<Stored>(static_cast<std::int32_t>((value + kRounder) - kRounder));
  }
  return y;
}

// Blended integers are rounded, and saturate where a cubic overshoots.
Tensor narrowed(const Tensor& y, DType type) {
  if (!is_integer(type) || y.type() == type) return cast(y, type);
  return bit_width(type) <= 8 ? rounded<std::uint8_t>(y, type) : rounded<std::uint16_t>(y, type);
}

Tensor resize(const Call& call) {
  const Tensor& x = call.input(0);
  Integers named = checked_axes(call.node.integers("axes"), x.rank());
  if (named.empty()) named = first_integers(x.rank());
  const std::vector<ResizedAxis> axes = resized_axes(call, named);
  Shape shape = x.shape();
  for (std::size_t index = 0; index < axes.size(); ++index)
    shape[named[index]] = axes[index].output;
  if (element_count(shape).value_or(0) == 0) return {x.type(), shape};
  if (x.size() == 0) fail("an empty input cannot be resized to {}", listed(shape));

  const bool blends = call.node.text("mode", "nearest") != "nearest";
  if (blends && !is_float(x.type()) && (x.type() == DType::kBool || bit_width(x.type()) > 16)) {
    fail("opfit does not interpolate {}", name_of(x.type()));
  }
  const float outside = call.node.real("extrapolation_value", 0);
  Tensor y = blends && x.type() != DType::kFloat64 ? cast(x, DType::kFloat32) : x;
  for (std::size_t index = axes.size(); index-- > 0;) {
    const ResizedAxis& axis = axes[index];
    if (axis.scale == 1 && axis.output == axis.input && !crops(call.node)) continue;
    const Taps taps = resampling_taps(call.node, axis);
    y = (blends ? blended : picked)(y, named[index], taps, outside);
  }
  return narrowed(y, x.type());
}

// Runtimes multiply in float32, where 10 x 0.7 is 7; onnx's inference does so in double, and
// gets 6.
std::optional<Dims> scaled_shape(const Signature& call) {
  const Dims* input = call.dims(0);
  const std::optional<Tensor> given = call.constant(scales_input(call.node));
  const std::vector<double> scales = scales_of(call.node, given ? &*given : nullptr);
  const Shape axes = call.node.integers("axes");
  if (input == nullptr || scales.empty() ||
      scales.size() != (axes.empty() ? input->size() : axes.size()))
    return std::nullopt;
  Dims dims = *input;
  for (std::int64_t index = 0; index < std::ssize(scales); ++index) {
    const std::int64_t axis = axes.empty() ? index : axes[index];
    if (axis < -std::ssize(dims) || axis >= std::ssize(dims)) return std::nullopt;
    Dim& dim = dims[axis < 0 ? axis + std::ssize(dims) : axis];
    const float extent =
        static_cast<float>(scales[index]) * static_cast<float>(dim.size.value_or(1));
    if (std::isnan(extent) || scales[index] <= 0 || extent > 0x1p40F)
      fail("it cannot scale by {}", scales[index]);
    if (scales[index] != 1) dim = dim.size ? Dim{static_cast<std::int64_t>(extent)} : Dim{};
  }
  return dims;
}

Ranks resized_rank(const Signature& call) {
  return {call.rank(0) || call.node.attribute("axes") != nullptr ? call.rank(0)
                                                                 : call.type(3).elements()};
}

}  // namespace

void add_resize_operators(Table& table) {
  Traits traits{.properties = kKeepsFormat, .shape = scaled_shape, .ranks = resized_rank};
  table.add("Resize", resize, traits);
  traits.properties = kKeepsFormat | kStandsIn;
  traits.like = "Resize";
  table.add("Upsample", resize, traits);
}

}  // namespace opfit::ops
