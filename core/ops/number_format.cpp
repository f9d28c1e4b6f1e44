#include "core/ops/number_format.h"

#include <cmath>

#include "core/ops/call.h"
#include "core/ops/cast.h"

namespace opfit {

kernels::Range integer_range(DType type) {
  if (!is_integer(type)) return {};
  const int spare = 64 - bit_width(type);
  if (is_signed_integer(type)) return {INT64_MIN >> spare, INT64_MAX >> spare};
  return {0, INT64_MAX >> std::max(spare - 1, 0)};
}

namespace ops {
namespace {

std::int64_t block_count(std::int64_t extent, const Encoding& encoding) {
  return checked_sum(extent, encoding.block_size - 1) / encoding.block_size;
}

std::vector<double> fitting_values(const Tensor& values, const Encoding& encoding, Shape shape) {
  if (values.size() == 1 || shape.empty()) return {real_of(values, "a scale or zero point")};
  std::int64_t& extent = shape[checked_axis(encoding.axis, std::ssize(shape))];
  if (encoding.block_size > 0) {
    extent = block_count(extent, encoding);
    require_shape(values, shape, "a blocked scale or zero point");
  } else {
    require_shape(values, {extent}, "a scale or zero point for each channel");
  }
  return values.to_doubles();
}

// to[i] = converter(at)(from[i]), where `at` is the element's channel or block.
template <class From, class To, class Converter>
void convert_each(std::span<const From> from, std::span<To> to, const Shape& shape,
                  const NumberFormat& format, Converter converter) {
  if (from.empty()) return;
  std::vector converters{converter(0)};
  const auto run = [&](std::int64_t first, std::int64_t count, std::size_t at) {
    const auto convert = [one = converters[at]](From x) { return static_cast<To>(one(x)); };
    std::ranges::transform(from.subspan(first, count), to.begin() + first, convert);
  };
  if (format.is_per_tensor()) return run(0, std::ssize(from), 0);
  const std::int64_t axis = checked_axis(format.axis, std::ssize(shape));
  const std::int64_t extent = shape[axis];
  const std::int64_t inner = volume(shape, axis + 1, std::ssize(shape));
  const bool has_blocks = format.block_size > 0;
  for (std::int64_t at = 1; at < extent && !has_blocks; ++at) converters.push_back(converter(at));
  for (std::int64_t outer = 0, first = 0; first < std::ssize(from);
       ++outer, first += extent * inner) {
    const From* x = from.data() + first;
    To* y = to.data() + first;
    if (has_blocks) {
      const std::int64_t blocks = block_count(extent, format);
      for (std::int64_t index = 0; index < extent; ++index) {
        const std::int64_t start = ((outer * blocks) + (index / format.block_size)) * inner;
        for (std::int64_t at = start; at < start + inner; ++at)
          *y++ = static_cast<To>(converter(at)(*x++));
      }
    } else if (inner == 1) {
      std::transform(x, x + extent, converters.begin(), y,
                     [](From value, const auto& one) { return static_cast<To>(one(value)); });
    } else {
      for (std::int64_t at = 0; at < extent; ++at) run(first + (at * inner), inner, at);
    }
  }
}

template <class From, class To, class Converter>
Tensor converted(const Tensor& x, DType type, const NumberFormat& format, Converter converter) {
  Tensor y = unfilled(type, x.shape());
  convert_each(x.values<From>(), y.mutable_values<To>(), x.shape(), format, converter);
  return y;
}

// For operators: convert(x, scale, zero_point), with a float32 scale.
template <class Zero, class Convert>
auto in_float32(const NumberFormat& format, Convert convert) {
  return [&format, convert](std::size_t at) {
    return [convert, scale = static_cast<float>(format.scale(at)),
            zero = static_cast<Zero>(format.zero_point(at))](auto x) {
      return convert(x, scale, zero);
    };
  };
}

// As visit_type, for the integers that a format may store.
template <class Visitor>
Tensor visit_stored(DType type, Visitor visitor) {
  return visit_type(type, [&]<class T>(std::type_identity<T> identity) -> Tensor {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 4) {
      return visitor(identity);
    } else {
      fail("opfit quantizes to integers of up to 32 bits, not to {}", name_of(type));
    }
  });
}

}  // namespace

NumberFormat make_format(const Encoding& encoding, const Tensor* scale, const Tensor* zero_point,
                         const Shape& shape) {
  NumberFormat format{encoding};
  if (const std::optional<std::int64_t> position = encoding.position) {
    if (*position < -126 || *position > 126) fail("pos is {}, which no float scale has", *position);
    format.scales = {std::exp2(-static_cast<double>(*position))};
  } else if (scale != nullptr) {
    require_float(*scale);
    format.scales = fitting_values(*scale, encoding, shape);
    format.scale_type = scale->type();
  }
  // AMD's is int8, whatever is stored.
  if (zero_point != nullptr)
    format.zero_points = fitting_values(cast(*zero_point, encoding.type), encoding, shape);
  return format;
}

kernels::ByteFormat byte_format(const NumberFormat& format) {
  if (!is_8_bit_integer(format.type)) fail("{} is not int8 or uint8", name_of(format.type));
  if (!format.is_per_tensor()) fail("the scale and the zero point must be one value each");
  return {.is_signed = format.type == DType::kInt8,
          .scale = static_cast<float>(format.scale()),
          .zero_point = static_cast<std::int32_t>(format.zero_point()),
          .lowest = static_cast<std::int32_t>(format.range.lowest),
          .highest = static_cast<std::int32_t>(format.range.highest),
          .rounding = format.rounding};
}

// Half floats are scaled and shifted as integers are.
Tensor quantize(const Tensor& real, const NumberFormat& format) {
  const Tensor x = cast(real, DType::kFloat32);
  if (is_float(format.type)) {
    const auto shift = [](float value, float scale, float zero) { return (value / scale) + zero; };
    return cast(converted<float, float>(x, x.type(), format, in_float32<float>(format, shift)),
                format.type);
  }
  const auto convert = [range = format.range, rounding = format.rounding](float value, float scale,
                                                                          std::int64_t zero) {
    return kernels::quantize(value, scale, zero, range, rounding);
  };
  return visit_stored(format.type, [&]<class T>(std::type_identity<T>) {
    return converted<float, T>(x, format.type, format, in_float32<std::int64_t>(format, convert));
  });
}

Tensor dequantize(const Quantized& x) {
  if (is_float(x.stored.type())) {
    const auto shift = [](float value, float scale, float zero) { return (value - zero) * scale; };
    return converted<float, float>(cast(x.stored, DType::kFloat32), DType::kFloat32, x.format,
                                   in_float32<float>(x.format, shift));
  }
  const auto convert = [](std::int64_t stored, float scale, std::int64_t zero) {
    return kernels::dequantize(stored, scale, zero);
  };
  return visit_stored(x.stored.type(), [&]<class T>(std::type_identity<T>) {
    return converted<T, float>(x.stored, DType::kFloat32, x.format,
                               in_float32<std::int64_t>(x.format, convert));
  });
}

Tensor centred(const Quantized& x) {
  const DType type = x.stored.type();
  if (!is_8_bit_integer(type)) fail("an operand is {}, not int8 or uint8", name_of(type));
  // With nothing but the zero point in it, a row of these vectorises.
  const auto less_zero = [&x](std::size_t at) {
    return [zero = static_cast<std::int16_t>(x.format.zero_point(at))](int q) { return q - zero; };
  };
  return type == DType::kInt8
             ? converted<std::int8_t, std::int16_t>(x.stored, DType::kInt16, x.format, less_zero)
             : converted<std::uint8_t, std::int16_t>(x.stored, DType::kInt16, x.format, less_zero);
}

std::vector<double> real_values(const Quantized& x) {
  std::vector<double> values = x.stored.to_doubles();
  convert_each<double, double>(values, values, x.stored.shape(), x.format, [&](std::size_t at) {
    return [&x, at](double stored) { return x.format.real(stored, at); };
  });
  return values;
}

// A channel of zeros may have a scale of zero.
std::vector<double> stored_values(std::vector<double> reals, const Shape& shape,
                                  const NumberFormat& format) {
  convert_each<double, double>(reals, reals, shape, format, [&](std::size_t at) {
    return [&format, at](double real) {
      return format.scale(at) > 0 ? format.stored(real, at) : format.zero_point(at);
    };
  });
  return reals;
}

Tensor rounded(const Tensor& real, const NumberFormat& format) {
  const auto nearest = [&](std::size_t at) {
    return [&format, at](float value) { return format.real(format.stored(value, at), at); };
  };
  return cast(
      converted<float, float>(cast(real, DType::kFloat32), DType::kFloat32, format, nearest),
      real.type());
}

}  // namespace ops
}  // namespace opfit
