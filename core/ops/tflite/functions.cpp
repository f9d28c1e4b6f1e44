// Functions of one number.
#include <array>
#include <cmath>

#include "core/ops/arithmetic.h"
#include "core/ops/cast.h"
#include "core/ops/tflite/entries.h"
#include "core/ops/tflite/fractions.h"
#include "core/ops/tflite/operands.h"

namespace opfit::ops::lite {
namespace {

using kernels::Multiplier;

// Of floats or plain integers.
Tensor plain_function(const Node& node, const Tensor& x) {
  const std::string_view twin = traits_of(node).like;
  if (twin == "Clip") return clipped(x, bounds_named(node.op));
  if (node.op == "SQUARE") return multiply(x, x);
  if (node.op == "RSQRT") {
    const Tensor root = result_of("Sqrt", {&x});
    return result_of("Reciprocal", {&root});
  }
  Attributes attributes;
  if (twin == "LeakyRelu") attributes = {{"alpha", node.real("alpha", 0)}};
  if (node.integer("approximate", 0) != 0) attributes = {{"approximate", std::string("tanh")}};
  return result_of(twin, {&x}, attributes);
}

// The rest take steps, and give steps.

// LiteRT fills a table from the function on floats: of all 8-bit numbers, or of some 16-bit ones.
Tensor by_table(const Node& node, const Tensor& steps, const Format& x, const Format& y) {
  const auto function = [&](const Tensor& real) {
    Tensor result = plain_function(node, real);
    if (node.op != "LOG" && node.op != "RSQRT") return result;
    const std::int64_t end = node.op == "LOG" ? y.range.lowest : y.range.highest;
    const Tensor limit = scalar(kernels::dequantize(end, y.scale, y.zero_point));
    const Tensor zero = scalar(0.0F);
    const Tensor is_defined = result_of("Greater", {&real, &zero});
    return result_of("Where", {&is_defined, &result, &limit});
  };
  if (x.type == DType::kInt16) {
    const Interpolation table({x.scale, x.zero_point}, {y.scale, y.zero_point}, DType::kFloat32,
                              function);
    return each_of<std::int32_t>(
        steps, [&](std::int32_t step) { return table(step + x.zero_point) - y.zero_point; });
  }
  const Tensor real = multiply(cast(steps, DType::kFloat32), scalar(x.scale));
  return each_of<float>(function(real), [inverse = 1 / y.scale](float result) {
    return saturated(std::round(result * inverse));
  });
}

// A function of two straight lines that meet at 0.
Tensor bent(const Node& node, const Tensor& steps, const Format& x, const Format& y) {
  const Multiplier above = Multiplier::of(x.exact() / y.scale);
  const Multiplier below =
      node.op == "LEAKY_RELU" ? Multiplier::of(x.exact() * node.real("alpha", 0) / y.scale) : above;
  return each_of<std::int32_t>(steps, [=, mirrors = node.op == "ABS"](std::int32_t step) {
    return step >= 0 ? above.times(step) : below.times(mirrors ? -step : step);
  });
}

// 65536 times the logistic function of 0, 1/24, 2/24..., each raised by half the error in the
// middle of its segment.
std::array<std::int32_t, 256> logistic_points() {
  const auto exact = [](double place) { return 65536 / (1 + std::exp(-place / 24)); };
  std::array<std::int32_t, 256> points{};
  for (int place = 0; place < std::ssize(points); ++place) {
    const double error = exact(place + 0.5) - ((exact(place) + exact(place + 1)) / 2);
    points[place] = saturated(std::round(exact(place) + (error / 2)));
  }
  points.back() = UINT16_MAX;
  return points;
}

// The logistic function or tanh, from int16 to steps of 2^-15.
Tensor squashed(const Node& node, const Tensor& steps, const Format& x) {
  static const auto kPoints = logistic_points();
  const bool is_tanh = node.op == "TANH";
  // To steps of 1 / (3 * 4096), by 15 bits and a shift.
  double factor = std::min(x.scale * 4096.0 * 3, 0x1p16);
  int shift = 0;
  for (; factor <= INT16_MAX / 2.0 && shift <= 30; ++shift) factor *= 2;
  const int bits = is_tanh ? 8 : 9;
  return each_of<std::int32_t>(steps, [=](std::int32_t step) {
    const std::int64_t place =
        ((step * static_cast<std::int64_t>(factor)) + ((std::int64_t{1} << shift) >> 1)) >> shift;
    const std::int64_t segment = std::abs(place) >> bits;
    const std::int64_t along = std::abs(place) - (segment << bits);
    const std::int64_t last = is_tanh ? UINT16_MAX << 8 : INT16_MAX << 10;
    const std::int64_t upper =
        segment + 1 >= std::ssize(kPoints)
            ? last
            : (kPoints[segment] << bits) + (along * (kPoints[segment + 1] - kPoints[segment]));
    const std::int64_t logistic = place >= 0 ? upper : (65536 << bits) - upper - 1;
    return static_cast<std::int32_t>(is_tanh ? (logistic - (1 << 23) + 128) >> 8
                                             : (logistic + 512) >> 10);
  });
}

// In 16-bit fractions, on the input with 7 more bits.
Tensor hard_swish_steps(const Tensor& steps, const Format& x, const Format& y) {
  const Fractions& f = kFractions16;
  const float fine = x.scale / 128;
  const Multiplier result = Multiplier::of(fine / y.scale);
  const Multiplier gate = Multiplier::of(fine / (3.0F / 32768));
  const auto narrow = [&](const Multiplier& by) {
    return f.shifted(f.shifted(by.mantissa, -16), 0);
  };
  return each_of<std::int32_t>(steps, [&](std::int32_t step) {
    const int last_shift = std::min(gate.exponent, 1);
    const std::int32_t early = f.shifted(std::int64_t{step} * 128, gate.exponent - last_shift);
    const std::int32_t open = (f.shifted(f.product(early, narrow(gate)), last_shift) + 32768) >> 1;
    return f.shifted(open * f.product(std::int64_t{step} * 128, narrow(result)) / 32768,
                     result.exponent);
  });
}

Tensor inverse_root_steps(const Tensor& steps, const Format& x, const Format& y) {
  constexpr int kFineBits = 20;
  Multiplier result = Multiplier::of(1.0 / (std::sqrt(x.scale) * y.scale));
  result.exponent -= kFineBits;
  return each_of<std::int32_t>(steps, [=](std::int32_t step) {
    Multiplier root = inverse_root_of(step);
    root.exponent += kFineBits;
    return step <= 0 ? INT32_MAX : result.times(root.times(1));
  });
}

Tensor function_steps(const Node& node, const Tensor& steps, const Format& x, const Format& y) {
  const bool is_wide = x.type == DType::kInt16;
  if (node.op.starts_with("RELU") || node.op == "LEAKY_RELU" || node.op == "ABS")
    return bent(node, steps, x, y);
  if (node.op == "SQRT") {
    return each_of<std::int32_t>(steps, [&](std::int32_t step) {
      return saturated(std::trunc(std::sqrt(x.scale * std::max(step, 0)) / y.scale));
    });
  }
  const bool squashes = node.op == "LOGISTIC" || node.op == "TANH";
  if (squashes && is_wide && std::abs((y.scale * 32768) - 1) < 1e-3F)
    return squashed(node, steps, x);
  if (node.op == "HARD_SWISH" && !is_wide) return hard_swish_steps(steps, x, y);
  if (node.op == "RSQRT" && !is_wide) return inverse_root_steps(steps, x, y);
  return by_table(node, steps, x, y);
}

Tensor function_of_one(const Call& call) {
  const Node& node = call.node;
  if (!is_quantized(stated_input(node, 0))) return plain_function(node, call.input(0));
  const Format x = input_format(node);
  const Format y = within(output_format(node), bounds_named(node.op));
  if (y.type != x.type) fail("it takes {}, but gives {}", name_of(x.type), name_of(y.type));
  return stored(function_steps(node, input_steps(call), x, y), y);
}

}  // namespace

void add_functions(Entries& entries) {
  constexpr auto kTwins = std::to_array<std::array<std::string_view, 2>>({
      {"ABS", "Abs"},
      {"CEIL", "Ceil"},
      {"COS", "Cos"},
      {"ELU", "Elu"},
      {"EXP", "Exp"},
      {"FLOOR", "Floor"},
      {"GELU", "Gelu"},
      {"HARD_SWISH", "HardSwish"},
      {"LEAKY_RELU", "LeakyRelu"},
      {"LOG", "Log"},
      {"LOGICAL_NOT", "Not"},
      {"LOGISTIC", "Sigmoid"},
      {"NEG", "Neg"},
      {"RELU", "Relu"},
      {"ROUND", "Round"},
      {"SIGN", "Sign"},
      {"SIN", "Sin"},
      {"SQRT", "Sqrt"},
      {"TANH", "Tanh"},
  });
  for (const auto& [name, twin] : kTwins) entries.add<same_shape, function_of_one>(name, twin);
  for (const std::string_view name : {"RELU6", "RELU_0_TO_1", "RELU_N1_TO_1"})
    entries.add<same_shape, function_of_one>(name, "Clip").bounds = bounds_named(name);
  for (const std::string_view name : {"RSQRT", "SQUARE"})
    entries.add<same_shape, function_of_one>(name, {.family = kUnary, .bounds = {0}});
}

}  // namespace opfit::ops::lite
