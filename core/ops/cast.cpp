#include "core/ops/cast.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/ops/call.h"

namespace opfit::ops {
namespace {

template <class T>
constexpr bool kIsHalf = std::is_same_v<T, Float16> || std::is_same_v<T, Bfloat16>;

template <class T>
using Wide = std::conditional_t<
    kIsHalf<T>, float,
    std::conditional_t<std::is_integral_v<T> && !std::is_same_v<T, std::uint64_t>, std::int64_t,
                       T>>;

// ONNX leaves a float out of range undefined; C++ would let it trap.
std::uint64_t truncated_bits(double value) {
  if (std::isnan(value)) return 0;
  if (value >= 0x1p64) return UINT64_MAX;
  if (value >= 0) return static_cast<std::uint64_t>(value);
  return static_cast<std::int64_t>(std::max(value, -0x1p63));
}

// The compiler's own conversions of half floats are a slow library call on most of x86. These two
// give the same numbers without a branch, and so vectorise.
constexpr std::uint32_t kExtraMantissaBits = 13;
constexpr std::uint32_t kExtraBias = (127U - 15U) << 23U;

inline float from_half(std::uint16_t half) {
  const std::uint32_t moved = (half & 0x7fffU) << kExtraMantissaBits;
  const std::uint32_t normal = moved + ((half & 0x7fffU) >= 0x7c00U ? 2 * kExtraBias : kExtraBias);
  const float subnormal = static_cast<float>(half & 0x3ff) * 0x1p-24F;
  const std::uint32_t bits =
      (half & 0x7c00U) == 0 ? std::bit_cast<std::uint32_t>(subnormal) : normal;
  return std::bit_cast<float>(bits | ((half & 0x8000U) << 16U));
}

inline std::uint16_t to_half(float value) {
  const float magnitude = std::fabs(value);
  const auto bits = std::bit_cast<std::uint32_t>(magnitude);
  const std::uint32_t tie_to_even = 0xfffU + ((bits >> kExtraMantissaBits) & 1U);
  const std::uint32_t normal = (bits - kExtraBias + tie_to_even) >> kExtraMantissaBits;
  // The last place of a float just above 0.5 is that of a subnormal half.
  const std::uint32_t subnormal =
      std::bit_cast<std::uint32_t>(magnitude + 0.5F) - std::bit_cast<std::uint32_t>(0.5F);
  const std::uint32_t finite = magnitude < 0x1p-14F ? subnormal : normal;
  const std::uint32_t endless = std::isnan(value) ? 0x7e00U : 0x7c00U;
  const std::uint32_t sign = (std::bit_cast<std::uint32_t>(value) >> 16U) & 0x8000U;
  return static_cast<std::uint16_t>((magnitude < 0x1p16F ? finite : endless) | sign);
}

template <class To, class From>
To converted(From value) {
  if constexpr (std::is_same_v<To, bool>) {
    return value != 0;
  } else if constexpr (std::is_same_v<To, Bfloat16>) {
    return Bfloat16(static_cast<float>(value));
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    return static_cast<To>(truncated_bits(value));
  } else {
    return static_cast<To>(value);
  }
}

template <class To, class From>
Tensor converted(const Tensor& tensor, DType type) {
  Tensor result = unfilled(type, tensor.shape());
  if constexpr (std::is_same_v<From, Float16>) {
    std::ranges::transform(tensor.values<std::uint16_t>(), result.mutable_values<float>().data(),
                           [](std::uint16_t half) { return from_half(half); });
  } else if constexpr (std::is_same_v<To, Float16> && std::is_same_v<From, float>) {
    std::ranges::transform(tensor.values<float>(), result.mutable_values<std::uint16_t>().data(),
                           [](float value) { return to_half(value); });
  } else {
    To* to = result.mutable_values<To>().data();
    for (const From value : tensor.values<From>()) *to++ = converted<To>(value);
  }
  return result;
}

// Types narrower than a byte are held sign- or zero-extended.
void wrap_to_width(Tensor& tensor) {
  const int spare = 8 - bit_width(tensor.type());
  const bool is_signed = is_signed_integer(tensor.type());
  for (std::uint8_t& value : tensor.mutable_values<std::uint8_t>()) {
    const auto raised = static_cast<std::uint8_t>(value << spare);
    value = is_signed ? static_cast<std::int8_t>(raised) >> spare : raised >> spare;
  }
}

}  // namespace

Tensor widened(const Tensor& tensor) {
  return visit_type(tensor.type(), [&]<class T>(std::type_identity<T>) {
    if constexpr (std::is_same_v<T, Wide<T>>) {
      return tensor;
    } else {
      return converted<Wide<T>, T>(tensor, kDTypeOf<Wide<T>>);
    }
  });
}

Tensor widened_float(const Tensor& tensor) {
  require_float(tensor);
  return widened(tensor);
}

Tensor cast(const Tensor& tensor, DType type) {
  if (tensor.type() == type) return tensor;
  // Images come as bytes, and are too large for a detour through int64.
  if (type == DType::kFloat32 && tensor.type() == DType::kUint8) {
    return converted<float, std::uint8_t>(tensor, type);
  }
  if (type == DType::kFloat32 && tensor.type() == DType::kInt8) {
    return converted<float, std::int8_t>(tensor, type);
  }
  Tensor result = widened(tensor);
  if (result.type() == type) return result;
  visit_wide(result.type(), [&]<class From>(std::type_identity<From>) {
    result = visit_type(
        type, [&]<class To>(std::type_identity<To>) { return converted<To, From>(result, type); });
  });
  if (bit_width(type) < 8) wrap_to_width(result);
  return result;
}

}  // namespace opfit::ops
