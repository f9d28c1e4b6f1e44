// Resizing images. It works on the stored integers, whatever the formats are.
#include <cmath>

#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "core/ops/tflite/entries.h"
#include "core/ops/tflite/windows.h"

namespace opfit::ops::lite {
namespace {

Shape resized_shape(const Call& call) {
  const Tensor& x = call.input(0);
  require_rank(x, 4, "the input");
  const Integers size = integers_of(setting(call, 1), "the size");
  if (size.size() != 2 || std::ranges::min(size) < 1 || std::ranges::max(size) > INT32_MAX ||
      x.size() == 0)
    fail("cannot resize {} to {}", listed(x.shape()), listed(size));
  return images_shape(x.shape()[0], size, x.shape()[3]);
}

// Along one axis.
struct Stretch {
  Stretch(const Call& call, const Shape& shape, std::size_t axis)
      : input(call.input(0).shape()[axis]),
        output(shape[axis]),
        aligns_corners(call.node.integer("align_corners", 0) != 0),
        has_centres(call.node.integer("half_pixel_centers", 0) != 0),
        from(input - (aligns_corners && output > 1 ? 1 : 0)),
        to(output - (input - from)) {}

  float place(std::int64_t index) const {
    return (static_cast<float>(index) + (has_centres ? 0.5F : 0)) *
           (static_cast<float>(from) / static_cast<float>(to));
  }
  std::int64_t inside(double whole) const {
    return std::clamp<std::int64_t>(static_cast<std::int64_t>(whole), 0, input - 1);
  }

  std::int64_t input;
  std::int64_t output;
  bool aligns_corners;
  bool has_centres;
  std::int64_t from;  // this many pixels become `to`
  std::int64_t to;
};

Tensor nearest_pixels(const Call& call, const Shape& shape) {
  Tensor y = call.input(0);
  for (const std::size_t axis : {2, 1}) {
    const Stretch stretch(call, shape, axis);
    Tensor indices = unfilled(DType::kInt64, {stretch.output});
    for (std::int64_t index = 0; index < stretch.output; ++index) {
      const float place = stretch.place(index);
      indices.mutable_values<std::int64_t>()[index] =
          stretch.inside(stretch.aligns_corners ? std::round(place) : std::floor(place));
    }
    y = taken(y, axis, indices.to_integers());
  }
  return y;
}

// Two pixels along an axis, and their weights: floats, or integers in 1024ths.
template <class Weight>
struct Blend {
  std::int64_t first;
  std::int64_t second;
  Weight of_first;
  Weight of_second;
};

template <class Weight>
Blend<Weight> blend_at(const Stretch& stretch, std::int64_t index) {
  if constexpr (std::is_same_v<Weight, float>) {
    const float place = stretch.place(index) - (stretch.has_centres ? 0.5F : 0);
    const std::int64_t first = stretch.inside(std::floor(place));
    const float along = place - static_cast<float>(first);
    return {first, stretch.inside(std::ceil(place)), 1 - along, along};
  } else {
    const std::int64_t step = ((1024 * stretch.from) + (stretch.to / 2)) / stretch.to;
    const std::int64_t place = (index * step) + (stretch.has_centres ? (step / 2) - 512 : 0);
    const std::int64_t first = stretch.inside(place >> 10);
    const std::int64_t along = std::min<std::int64_t>(place - (1024 * first), 1024);
    return {first, stretch.inside((place + 1023) >> 10), 1024 - along, along};
  }
}

// `finish` takes the weighted sum of four pixels.
template <class T, class Weight, class Finish>
Tensor blended(const Call& call, const Tensor& x, const Shape& shape, Finish finish) {
  Tensor y = unfilled(x.type(), shape);
  const Stretch down(call, shape, 1);
  const Stretch across(call, shape, 2);
  const std::int64_t channels = shape[3];
  T* to = y.mutable_values<T>().data();
  for (std::int64_t line = 0; line < shape[0] * down.output; ++line) {
    const Blend<Weight> row = blend_at<Weight>(down, line % down.output);
    const auto pixel = [&](std::int64_t at_row, std::int64_t at_column) {
      const std::int64_t own_line = (line / down.output * down.input) + at_row;
      return &x.values<T>()[((own_line * across.input) + at_column) * channels];
    };
    for (std::int64_t index = 0; index < across.output; ++index, to += channels) {
      const Blend<Weight> column = blend_at<Weight>(across, index);
      const T* a = pixel(row.first, column.first);
      const T* b = pixel(row.second, column.first);
      const T* c = pixel(row.first, column.second);
      const T* d = pixel(row.second, column.second);
      for (std::int64_t at = 0; at < channels; ++at) {
        to[at] = static_cast<T>(finish((a[at] * row.of_first * column.of_first) +
                                       (b[at] * row.of_second * column.of_first) +
                                       (c[at] * row.of_first * column.of_second) +
                                       (d[at] * row.of_second * column.of_second)));
      }
    }
  }
  return y;
}

Tensor bilinear_pixels(const Call& call, const Shape& shape) {
  const Tensor& x = call.input(0);
  const auto nearest = [](std::int64_t sum) {
    return (sum + (sum > 0 ? 1 << 19 : -(1 << 19))) / (1 << 20);
  };
  switch (x.type()) {
    case DType::kInt8:
      return blended<std::int8_t, std::int64_t>(call, x, shape, nearest);
    case DType::kInt16:
      return blended<std::int16_t, std::int64_t>(call, x, shape, nearest);
    case DType::kUint8:
      return blended<std::uint8_t, float>(call, x, shape, [](float sum) {
        return static_cast<std::int32_t>(sum + 0.5F);  // NOLINT(bugprone-incorrect-roundings)
      });
    default:
      require_float(x);
      return blended<float, float>(call, cast(x, DType::kFloat32), shape, std::identity{});
  }
}

}  // namespace

void add_resizing(Entries& entries) {
  entries.add<resized_shape, nearest_pixels>("RESIZE_NEAREST_NEIGHBOR", "Resize");
  entries.add<resized_shape, bilinear_pixels>("RESIZE_BILINEAR", "Resize");
}

}  // namespace opfit::ops::lite
