// The loop behind every broadcasting operator of two operands.
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/base/tensor.h"
#include "core/ops/call.h"
#include "core/ops/cast.h"
#include "core/ops/walk.h"

namespace opfit::ops {

// Along a run, a broadcast operand either moves by one element or stands still.
template <class T, class Result, class Function>
void zip_run(const T* a, bool a_moves, const T* b, bool b_moves, Result* __restrict to,
             std::int64_t length, Function function) {
  if (a_moves && b_moves) {
    for (std::int64_t i = 0; i < length; ++i) to[i] = function(a[i], b[i]);
  } else if (const T still = a_moves ? *b : *a; a_moves) {
    for (std::int64_t i = 0; i < length; ++i) to[i] = function(a[i], still);
  } else {
    for (std::int64_t i = 0; i < length; ++i) to[i] = function(still, b[i]);
  }
}

// Reads both operands as T. The result holds what `function` returns, and `type` says otherwise
// only to name another type of that width.
template <class T, class Function, class Result = std::invoke_result_t<Function, T, T>>
Tensor zipped(const Tensor& a, const Tensor& b, Function function, DType type = kDTypeOf<Result>) {
  const Shape shape = broadcast_shape(a.shape(), b.shape());
  Tensor y = unfilled(type, shape);
  const T* first = a.values<T>().data();
  const T* second = b.values<T>().data();
  Result* to = y.mutable_values<Result>().data();
  Walk walk(shape, {broadcast_strides(a.shape(), shape), broadcast_strides(b.shape(), shape)});
  while (walk.next()) {
    zip_run(first + walk.at(0, 0), walk.step(0) != 0, second + walk.at(1, 0), walk.step(1) != 0,
            to + walk.begin(), walk.length(), function);
  }
  return y;
}

// Applies `function` in the operands' wide type. The result is bool if `function` returns that,
// and otherwise has the operands' type.
template <class Function>
Tensor combined(const Tensor& a, const Tensor& b, Function function) {
  require_same_type(a, b);
  Tensor y = widened(a);
  visit_wide(y.type(),
             [&]<class T>(std::type_identity<T>) { y = zipped<T>(y, widened(b), function); });
  return y.type() == DType::kBool ? y : cast(y, a.type());
}

// Throws unless the quotient of two integers exists.
template <class T>
void require_divisible(T dividend, T divisor) {
  if constexpr (std::is_integral_v<T>) {
    if (divisor == 0) fail("an integer is divided by zero");
  }
  if constexpr (std::is_same_v<T, std::int64_t>) {
    if (dividend == INT64_MIN && divisor == -1) fail("{} / -1 overflows", dividend);
  }
}

}  // namespace opfit::ops
