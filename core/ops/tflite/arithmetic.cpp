// Element-wise operators of several operands, with broadcasting.
#include "core/ops/tflite/arithmetic.h"

#include <array>
#include <bit>
#include <cmath>

#include "core/ops/arithmetic.h"
#include "core/ops/elementwise.h"
#include "core/ops/tflite/entries.h"
#include "core/ops/tflite/fractions.h"
#include "core/ops/tflite/operands.h"

namespace opfit::ops::lite {
namespace {

using kernels::FixedSum;
using kernels::Multiplier;

Shape common_shape(const Call& call) {
  Shape shape = call.input(0).shape();
  for (std::size_t index = 1; index < std::max<std::size_t>(call.inputs.size(), 2); ++index)
    shape = broadcast_shape(shape, call.input(index).shape());
  return shape;
}

Shape alike_shape(const Call& call) {
  require_same_type(call.input(0), call.input(1));
  return common_shape(call);
}

bool takes_steps(const Call& call) { return is_quantized(stated_input(call.node, 0)); }

// `function` takes the steps of both operands.
template <class Function>
Tensor on_steps(const Call& call, Function function) {
  return zipped<std::int32_t>(input_steps(call, 0), input_steps(call, 1), function);
}

template <class Function>
Tensor stored_result(const Call& call, Function function) {
  return stored(on_steps(call, function), output_format(call.node));
}

Tensor as_twin(const Call& call) {
  return activated(call.node,
                   result_of(traits_of(call.node).like, {call.inputs.begin(), call.inputs.end()}));
}

// The exponent of a scale that is a power of two, or nearly.
std::optional<int> binary_exponent(float scale) {
  const float exponent = std::log2(scale);
  if (std::abs(exponent - std::round(exponent)) >= 1e-3F) return std::nullopt;
  return static_cast<int>(std::round(exponent));
}

// Where all three scales of an int16 sum are powers of two, each operand is only shifted.
std::optional<Tensor> shifted_sum(const Call& call) {
  const Node& node = call.node;
  if (call.input(0).type() != DType::kInt16 || node.integer("pot_scale_int16", 0) == 0) return {};
  const std::optional<int> a = binary_exponent(input_format(node, 0).scale);
  const std::optional<int> b = binary_exponent(input_format(node, 1).scale);
  const std::optional<int> y = binary_exponent(output_format(node).scale);
  if (!a || !b || y != std::max(*a, *b)) return {};
  return stored_result(call, [&, sign = node.op == "SUB" ? -1 : 1](std::int32_t p, std::int32_t q) {
    return kernels::halved(p, std::min(*y - *a, 31)) +
           (sign * kernels::halved(q, std::min(*y - *b, 31)));
  });
}

Tensor sum_or_difference(const Call& call) {
  if (!takes_steps(call)) return as_twin(call);
  if (std::optional<Tensor> y = shifted_sum(call)) return *y;
  return stored_result(
      call, [sum = fixed_sum(call.node)](std::int32_t a, std::int32_t b) { return sum.of(a, b); });
}

std::int32_t wrapped_product(std::int64_t a, std::int64_t b) {
  return static_cast<std::int32_t>(a * b);
}

Tensor elementwise_product(const Call& call) {
  if (!takes_steps(call)) return as_twin(call);
  return stored_result(call, [by = product_multiplier(call.node)](std::int32_t a, std::int32_t b) {
    return by.times(wrapped_product(a, b));
  });
}

Tensor quotient(const Call& call) {
  if (!takes_steps(call)) return as_twin(call);
  const Node& node = call.node;
  const Multiplier by = Multiplier::of(input_format(node, 0).scale /
                                       (input_format(node, 1).exact() * output_format(node).scale));
  return stored_result(call, [by](std::int32_t a, std::int32_t b) {
    if (a == 0) return 0;
    if (b == 0) return a > 0 ? INT32_MAX : INT32_MIN;
    const std::int32_t dividend = b < 0 ? -a : a;
    const Multiplier inverse = inverse_of(std::abs(b));
    const int room = std::countl_zero<std::uint32_t>(dividend < 0 ? ~dividend : dividend) - 1;
    const Multiplier rest{by.mantissa, std::clamp(by.exponent + inverse.exponent - room, -62, 0)};
    return rest.times(kernels::high_product(dividend << room, inverse.mantissa));
  });
}

// Both operands in units of twice the larger scale, over 2^headroom.
FixedSum in_common_units(const Node& node, int headroom, int power) {
  const float a = input_format(node, 0).scale;
  const float b = input_format(node, 1).scale;
  const double unit = 2.0 * std::max(a, b);
  return {.headroom = headroom,
          .a = Multiplier::of(a / unit),
          .b = Multiplier::of(b / unit),
          .result = Multiplier::of(std::pow(std::ldexp(unit, -headroom), power) /
                                   output_format(node).scale),
          .subtracts = node.op == "SUB"};
}

Tensor squared_difference(const Call& call) {
  if (!takes_steps(call)) {
    const Tensor difference = subtract(call.input(0), call.input(1));
    return multiply(difference, difference);
  }
  const FixedSum by = in_common_units(call.node, call.input(0).type() == DType::kInt16 ? 0 : 7, 2);
  return stored_result(call, [by](std::int32_t a, std::int32_t b) {
    const std::int32_t difference = by.a.times(a << by.headroom) - by.b.times(b << by.headroom);
    return by.result.times(wrapped_product(difference, difference));
  });
}

Tensor leaked(const Call& call) {
  if (!takes_steps(call)) return as_twin(call);
  const Multiplier above =
      Multiplier::of(input_format(call.node).exact() / output_format(call.node).scale);
  const Multiplier below = product_multiplier(call.node);
  return stored_result(call, [=](std::int32_t x, std::int32_t slope) {
    return x >= 0 ? above.times(x) : below.times(wrapped_product(x, slope));
  });
}

// Quantized operands are compared in whole 256ths, but int16 ones are ordered as they are stored.
Tensor comparable(const Call& call, std::size_t index) {
  const bool orders = call.node.op != "EQUAL" && call.node.op != "NOT_EQUAL";
  if (!takes_steps(call) || (orders && call.input(index).type() == DType::kInt16))
    return call.input(index);
  const Multiplier by = Multiplier::of(input_format(call.node, index).scale);
  return each_of<std::int32_t>(input_steps(call, index),
                               [by](std::int32_t step) { return by.times(step * 256); });
}

Tensor compared(const Call& call) {
  const Tensor a = comparable(call, 0);
  const Tensor b = comparable(call, 1);
  if (call.node.op != "NOT_EQUAL") return result_of(traits_of(call.node).like, {&a, &b});
  const Tensor equal = result_of("Equal", {&a, &b});
  return result_of("Not", {&equal});
}

Tensor floor_remainder(const Call& call) {
  if (is_integer(call.input(0).type())) return as_twin(call);
  return zipped<float>(reals(call, 0), reals(call, 1), [](float a, float b) {
    const float rest = std::fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
  });
}

Tensor floor_quotient(const Call& call) {
  const Tensor& a = call.input(0);
  const Tensor& b = call.input(1);
  const Tensor y = is_integer(a.type()) ? cast(a, DType::kFloat64) : a;
  if (is_integer(b.type()) && std::ranges::count(b.to_integers(), 0) > 0)
    fail("an integer is divided by zero");
  const Tensor exact = divide(y, cast(b, y.type()));
  return cast(result_of("Floor", {&exact}), a.type());
}

Tensor angle(const Call& call) {
  return zipped<float>(reals(call, 0), reals(call, 1),
                       [](float y, float x) { return std::atan2(y, x); });
}

Tensor shifted_right(const Call& call) {
  const Tensor& x = call.input(0);
  if (!is_integer(x.type())) fail("an operand is {}, not an integer", name_of(x.type()));
  const auto shift = [most = bit_width(x.type()) - 1](std::int64_t value, std::int64_t bits) {
    return value >> std::clamp<std::int64_t>(bits, 0, most);
  };
  return cast(
      zipped<std::int64_t>(cast(x, DType::kInt64), cast(call.input(1), DType::kInt64), shift),
      x.type());
}

Tensor sum_of_all(const Call& call) {
  if (!takes_steps(call)) return as_twin(call);
  Tensor total = reals(call);
  for (std::size_t index = 1; index < call.inputs.size(); ++index)
    total = add(total, reals(call, index));
  return from_reals(call.node, total);
}

// SELECT may have a condition for each row.
Shape condition_shape(const Call& call) {
  Shape shape = call.input(0).shape();
  if (call.node.op == "SELECT" && shape.size() == 1)
    shape.resize(std::max<std::int64_t>(call.input(1).rank(), 1), 1);
  return shape;
}

Shape selection_shape(const Call& call) {
  return broadcast_shape(condition_shape(call),
                         broadcast_shape(call.input(1).shape(), call.input(2).shape()));
}

Tensor selected(const Call& call) {
  const Tensor condition = call.input(0).reshaped(condition_shape(call));
  return result_of("Where", {&condition, &call.input(1), &call.input(2)});
}

}  // namespace

FixedSum fixed_sum(const Node& node) {
  return in_common_units(node, bit_width(input_format(node).type) == 16 ? 15 : 20, 1);
}

Multiplier product_multiplier(const Node& node) {
  return Multiplier::of(input_format(node, 0).exact() * input_format(node, 1).scale /
                        output_format(node).scale);
}

void add_arithmetic(Entries& entries) {
  constexpr Traits kArithmeticOfTwo{kArithmetic, {}, {kData}};
  entries.add<alike_shape, sum_or_difference>("ADD", "Add");
  entries.add<alike_shape, sum_or_difference>("SUB", "Sub");
  entries.add<alike_shape, elementwise_product>("MUL", "Mul");
  entries.add<alike_shape, quotient>("DIV", "Div");
  entries.add<alike_shape, squared_difference>(
      "SQUARED_DIFFERENCE",
      {.family = kArithmetic, .properties = kCommutative, .roles = {kData}, .bounds = {0}});
  entries.add<common_shape, leaked>("PRELU", "PRelu");
  entries.add<alike_shape, floor_remainder>("FLOOR_MOD", "Mod");
  entries.add<alike_shape, floor_quotient>("FLOOR_DIV", kArithmeticOfTwo);
  entries.add<alike_shape, angle>("ATAN2", kArithmeticOfTwo);
  entries.add<alike_shape, shifted_right>("RIGHT_SHIFT", {kLogic, {}, {kData}});
  entries.add<alike_shape, sum_of_all>("ADD_N", "Sum");
  entries.add<selection_shape, selected>("SELECT", "Where");
  entries.add<selection_shape, selected>("SELECT_V2", "Where");
  // LiteRT takes the larger or the smaller of the stored integers, whatever their formats.
  entries.add<alike_shape, as_twin>("MAXIMUM", "Max");
  entries.add<alike_shape, as_twin>("MINIMUM", "Min");
  entries.add<alike_shape, as_twin>("POW", "Pow");
  entries.add<alike_shape, as_twin>("LOGICAL_AND", "And");
  entries.add<alike_shape, as_twin>("LOGICAL_OR", "Or");
  entries.add<alike_shape, as_twin>("BITWISE_XOR", "BitwiseXor");
  entries.add<alike_shape, compared>("EQUAL", "Equal");
  entries.add<alike_shape, compared>("NOT_EQUAL", {kLogic, kCommutative, {kData}});
  entries.add<alike_shape, compared>("GREATER", "Greater");
  entries.add<alike_shape, compared>("GREATER_EQUAL", "GreaterOrEqual");
  entries.add<alike_shape, compared>("LESS", "Less");
  entries.add<alike_shape, compared>("LESS_EQUAL", "LessOrEqual");
}

}  // namespace opfit::ops::lite
