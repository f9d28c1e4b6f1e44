// Small literal tensors, and comparisons that print them.
#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/base/tensor.h"
#include "core/ops/cast.h"

namespace opfit {

template <class T>
Tensor literal(Shape shape, const std::vector<T>& values) {
  REQUIRE(element_count(shape) == std::ssize(values));
  return Tensor::of<T>(std::move(shape), values);
}

inline constexpr auto f32 = literal<float>;
inline constexpr auto f64 = literal<double>;
inline constexpr auto i8 = literal<std::int8_t>;
inline constexpr auto u8 = literal<std::uint8_t>;
inline constexpr auto i16 = literal<std::int16_t>;
inline constexpr auto i32 = literal<std::int32_t>;
inline constexpr auto i64 = literal<std::int64_t>;
inline constexpr auto bools = literal<bool>;

inline Tensor ints(const std::vector<std::int64_t>& values) {
  return i64({std::ssize(values)}, values);
}

inline Tensor real(float value) { return f32({}, {value}); }

// 0, 1, 2, ... as floats.
inline Tensor counting(const Shape& shape) {
  Tensor tensor(DType::kFloat32, shape);
  float next = 0;
  for (float& value : tensor.mutable_values<float>()) value = next++;
  return tensor;
}

// Type, shape and every digit of every element.
inline std::string spelled(const Tensor& tensor) {
  const std::string elements = is_float(tensor.type()) ? fmt::format("{}", tensor.to_doubles())
                                                       : fmt::format("{}", tensor.to_integers());
  return fmt::format("{} {} {}", name_of(tensor.type()), to_string(tensor.shape()), elements);
}

inline bool operator==(const Tensor& a, const Tensor& b) { return spelled(a) == spelled(b); }

// Equal to a tensor of the same type and shape whose elements are within `tolerance`.
struct Near {
  Tensor expected;
  double tolerance = 1e-5;
};

inline bool operator==(const Tensor& actual, const Near& near) {
  const auto is_near = [&](double a, double b) { return std::fabs(a - b) <= near.tolerance; };
  return actual.type() == near.expected.type() && actual.shape() == near.expected.shape() &&
         std::ranges::equal(actual.to_doubles(), near.expected.to_doubles(), is_near);
}

}  // namespace opfit

template <>
struct doctest::StringMaker<opfit::Tensor> {
  static String convert(const opfit::Tensor& tensor) { return opfit::spelled(tensor).c_str(); }
};

template <>
struct doctest::StringMaker<opfit::Near> {
  static String convert(const opfit::Near& near) { return opfit::spelled(near.expected).c_str(); }
};
