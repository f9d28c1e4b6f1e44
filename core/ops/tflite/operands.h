// The formats that a TFLite node states of its operands, and the way into and out of them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "core/ops/call.h"
#include "core/ops/number_format.h"
#include "core/ops/traits.h"

namespace opfit::ops::lite {

// Of an unknown type if the node has no such operand.
const StatedTensor& stated_input(const Node& node, std::size_t index);
const StatedTensor& stated_output(const Node& node, std::size_t index = 0);

// Whether it has a scale, and 16 bits or fewer.
bool is_quantized(const StatedTensor& stated);

// One scale and one zero point.
struct Format {
  // The scale, for arithmetic in float64.
  double exact() const { return scale; }

  DType type;
  float scale;
  std::int32_t zero_point;
  kernels::Range range;
};

// These throw unless there is one scale, above 0, and a zero point that the type holds.
Format format_of(const StatedTensor& stated, std::string_view role);
Format input_format(const Node& node, std::size_t index = 0);
// Its range is what the node's activation leaves.
Format output_format(const Node& node);
Format within(Format format, const Bounds& bounds);
// With any number of scales. Throws unless they fit the shape.
NumberFormat number_format(const StatedTensor& stated, const Shape& shape);

// Of RELU, RELU6, RELU_N1_TO_1 and RELU_0_TO_1. Any other name bounds nothing.
Bounds bounds_named(std::string_view activation);
// Of a fused activation. As in LiteRT, a fused TANH or SIGN_BIT does nothing.
Bounds activation_bounds(const Node& node);
Tensor clipped(const Tensor& x, const Bounds& bounds);
// For a result that is not quantized.
Tensor activated(const Node& node, const Tensor& y);

// The integers of `x` less their zero point, in int32.
Tensor steps_of(const Tensor& x, std::int32_t zero_point);
Tensor input_steps(const Call& call, std::size_t index = 0);
// The reverse, which saturates.
Tensor stored(const Tensor& steps, const Format& format);

// An input in float32, dequantized if it has a scale. Throws if it holds plain integers.
Tensor reals(const Call& call, std::size_t index = 0);
// Floats in the format of the node's result.
Tensor from_reals(const Node& node, const Tensor& y);
// A scalar.
Tensor real_zero(DType type, const StatedTensor& stated);

// For integers that stand for a whole float. NaN becomes the lowest.
inline std::int32_t saturated(double whole) {
  return static_cast<std::int32_t>(kernels::saturate(whole, {INT32_MIN, INT32_MAX}));
}

// `function` of each element, which is a T.
template <class T, class Function>
Tensor each_of(const Tensor& x, Function function) {
  using Result = std::invoke_result_t<Function, T>;
  Tensor y = unfilled(kDTypeOf<Result>, x.shape());
  std::ranges::transform(x.values<T>(), y.mutable_values<Result>().begin(), function);
  return y;
}

}  // namespace opfit::ops::lite
