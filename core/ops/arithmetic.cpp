#include "core/ops/arithmetic.h"

#include <cmath>

#include "core/ops/elementwise.h"

namespace opfit::ops {

Tensor add(const Tensor& a, const Tensor& b) {
  return combined(a, b, []<class T>(T x, T y) -> T { return static_cast<Wrapping<T>>(x) + y; });
}

Tensor subtract(const Tensor& a, const Tensor& b) {
  return combined(a, b, []<class T>(T x, T y) -> T { return static_cast<Wrapping<T>>(x) - y; });
}

Tensor multiply(const Tensor& a, const Tensor& b) {
  return combined(a, b, []<class T>(T x, T y) -> T { return static_cast<Wrapping<T>>(x) * y; });
}

Tensor divide(const Tensor& a, const Tensor& b) {
  return combined(a, b, [](auto x, auto y) {
    require_divisible(x, y);
    return x / y;
  });
}

Tensor maximum(const Tensor& a, const Tensor& b) {
  return combined(a, b, [](auto x, auto y) { return std::isnan(y) ? y : std::max(x, y); });
}

Tensor minimum(const Tensor& a, const Tensor& b) {
  return combined(a, b, [](auto x, auto y) { return std::isnan(y) ? y : std::min(x, y); });
}

}  // namespace opfit::ops
