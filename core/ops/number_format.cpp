#include "core/ops/number_format.h"

#include <cmath>

#include "core/ops/call.h"
#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "core/ops/walk.h"

namespace opfit::ops {
namespace {

kernels::Range range_of(DType type) {
  if (!is_integer(type) || bit_width(type) > 32) {
    fail("opfit quantizes to integers of up to 32 bits, not to {}", name_of(type));
  }
  const std::int64_t count = std::int64_t{1} << bit_width(type);
  const std::int64_t lowest = is_signed_integer(type) ? -count / 2 : 0;
  return {.lowest = lowest, .highest = lowest + count - 1};
}

Tensor spread_by_block(const Tensor& values, const Spread& spread, std::int64_t axis) {
  const std::int64_t extent = spread.shape[axis];
  Shape blocks = spread.shape;
  blocks[axis] = checked_sum(extent, spread.block_size - 1) / spread.block_size;
  require_shape(values, blocks, "a blocked scale or zero point");
  Integers indices = first_integers(extent);
  for (std::int64_t& index : indices) index /= spread.block_size;
  return taken(values, axis, indices);
}

Tensor spread_out(const Tensor& values, const Spread& spread) {
  if (values.size() == 1 || spread.shape.empty()) return scalar_of(values, "a scale or zero point");
  const std::int64_t rank = std::ssize(spread.shape);
  const std::int64_t axis = checked_axis(spread.axis, rank);
  if (spread.block_size > 0) return spread_by_block(values, spread, axis);
  require_shape(values, {spread.shape[axis]}, "a scale or zero point for each channel");
  Shape shape(rank, 1);
  shape[axis] = values.size();
  return values.reshaped(shape);
}

// to[i] = convert(from[i], scale, zero_point)
template <class From, class To, class Convert>
void convert_each(const Tensor& x, const Format& format, Tensor& y, Convert convert) {
  const From* from = x.values<From>().data();
  To* to = y.mutable_values<To>().data();
  const float* scales = format.scale.values<float>().data();
  const std::int64_t* zero_points = format.zero_point.values<std::int64_t>().data();
  Walk walk(x.shape(), {broadcast_strides(format.scale.shape(), x.shape()),
                        broadcast_strides(format.zero_point.shape(), x.shape())});
  while (walk.next()) {
    for (std::int64_t i = 0; i < walk.length(); ++i) {
      *to++ = static_cast<To>(convert(*from++, scales[walk.at(0, i)], zero_points[walk.at(1, i)]));
    }
  }
}

// As visit_type, for the types that range_of accepts.
template <class Visitor>
void visit_stored(DType type, Visitor visitor) {
  visit_type(type, [&]<class T>(std::type_identity<T> identity) {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 4) {
      visitor(identity);
    }
  });
}

}  // namespace

Format make_format(DType type, const Tensor& scale, const Tensor* zero_point,
                   const Spread& spread) {
  const kernels::Range range = range_of(type);
  require_float(scale);
  const Tensor zero = zero_point == nullptr ? Tensor(type, {}) : *zero_point;
  require_type(zero, type, "the zero point");
  return {.type = type,
          .range = range,
          .scale = spread_out(cast(scale, DType::kFloat32), spread),
          .zero_point = spread_out(cast(zero, DType::kInt64), spread)};
}

Tensor fixed_point_scale(std::int64_t position) {
  if (position < -126 || position > 126) fail("pos is {}, which no float scale has", position);
  return scalar(std::ldexp(1.0F, static_cast<int>(-position)));
}

Tensor quantize(const Tensor& real, const Format& format, kernels::Rounding rounding) {
  Tensor y(format.type, real.shape());
  const auto convert = [range = format.range, rounding](float value, float scale,
                                                        std::int64_t zero_point) {
    return kernels::quantize(value, scale, zero_point, range, rounding);
  };
  visit_stored(format.type, [&]<class T>(std::type_identity<T>) {
    convert_each<float, T>(cast(real, DType::kFloat32), format, y, convert);
  });
  return y;
}

Tensor dequantize(const Quantized& x) {
  Tensor y(DType::kFloat32, x.stored.shape());
  visit_stored(x.stored.type(), [&]<class T>(std::type_identity<T>) {
    convert_each<T, float>(x.stored, x.format, y, [](T stored, float scale, std::int64_t zero) {
      return kernels::dequantize(stored, scale, zero);
    });
  });
  return y;
}

Tensor centred(const Quantized& x) {
  const DType type = x.stored.type();
  if (!is_8_bit_integer(type)) fail("an operand is {}, not int8 or uint8", name_of(type));
  Tensor y(DType::kInt16, x.stored.shape());
  const auto subtract = [](auto stored, float /*scale*/, std::int64_t zero) {
    return stored - zero;
  };
  if (type == DType::kInt8) {
    convert_each<std::int8_t, std::int16_t>(x.stored, x.format, y, subtract);
  } else {
    convert_each<std::uint8_t, std::int16_t>(x.stored, x.format, y, subtract);
  }
  return y;
}

}  // namespace opfit::ops
