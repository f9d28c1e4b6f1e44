// Conversions between element types. Operators compute in four wide types only, and cast the
// result back: float (for float16 and bfloat16 too), double, uint64, and int64 for the rest.
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/base/tensor.h"

namespace opfit::ops {

// Integers wrap; floats truncate towards zero and then wrap. Shares the elements if it can.
Tensor cast(const Tensor& tensor, DType type);
// The same values in their wide type.
Tensor widened(const Tensor& tensor);
// The same, but throws unless the tensor holds floats.
Tensor widened_float(const Tensor& tensor);

template <class T>
Tensor scalar(T value) {
  return Tensor::of<T>({}, {value});
}

template <class T>
Tensor vector_of(const std::vector<T>& values) {
  return Tensor::of<T>({std::ssize(values)}, values);
}

// As visit_type, for a widened float.
template <class Visitor>
void visit_float(DType type, Visitor visitor) {
  if (type == DType::kFloat32) return visitor(std::type_identity<float>{});
  assert(type == DType::kFloat64);
  visitor(std::type_identity<double>{});
}

// As visit_type, for any wide type.
template <class Visitor>
void visit_wide(DType type, Visitor visitor) {
  if (type == DType::kInt64) return visitor(std::type_identity<std::int64_t>{});
  if (type == DType::kUint64) return visitor(std::type_identity<std::uint64_t>{});
  visit_float(type, visitor);
}

// The type in which sums and products of a wide T wrap, where signed overflow would be undefined.
template <class T>
using Wrapping = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;

}  // namespace opfit::ops
