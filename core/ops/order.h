// Numbers as unsigned keys in the same order, so that one sort serves every type.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

namespace opfit::ops {

// Of a wide T. NaN is the largest, and both zeros are equal. A float's key has 32 bits.
template <class T>
std::uint64_t order_key(T value) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  constexpr Bits kSign = ~(~Bits{} >> 1U);
  if constexpr (std::is_floating_point_v<T>) {
    const auto bits = std::bit_cast<Bits>(value + T{});
    const Bits flipped = (bits & kSign) != 0 ? ~Bits{} : kSign;
    return std::isnan(value) ? ~Bits{} : bits ^ flipped;
  } else {
    return static_cast<Bits>(value) ^ (std::is_signed_v<T> ? kSign : 0);
  }
}

}  // namespace opfit::ops
