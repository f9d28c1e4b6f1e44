// Element-wise operators.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/ops/call.h"
#include "transform/convert/from_tflite/rules.h"

namespace opfit::conversion::from_tflite {
namespace {

using Twin = std::pair<std::string_view, std::string_view>;

constexpr auto kTwins = std::to_array<Twin>({{"ABS", "Abs"},
                                             {"ADD", "Add"},
                                             {"ADD_N", "Sum"},
                                             {"BITWISE_XOR", "BitwiseXor"},
                                             {"CEIL", "Ceil"},
                                             {"COS", "Cos"},
                                             {"DIV", "Div"},
                                             {"ELU", "Elu"},
                                             {"EQUAL", "Equal"},
                                             {"EXP", "Exp"},
                                             {"FLOOR", "Floor"},
                                             {"GREATER", "Greater"},
                                             {"GREATER_EQUAL", "GreaterOrEqual"},
                                             {"HARD_SWISH", "HardSwish"},
                                             {"LESS", "Less"},
                                             {"LESS_EQUAL", "LessOrEqual"},
                                             {"LOG", "Log"},
                                             {"LOGICAL_AND", "And"},
                                             {"LOGICAL_NOT", "Not"},
                                             {"LOGICAL_OR", "Or"},
                                             {"LOGISTIC", "Sigmoid"},
                                             {"MUL", "Mul"},
                                             {"POW", "Pow"},
                                             {"PRELU", "PRelu"},
                                             {"RELU", "Relu"},
                                             {"ROUND", "Round"},
                                             {"SIGN", "Sign"},
                                             {"SIN", "Sin"},
                                             {"SQRT", "Sqrt"},
                                             {"SUB", "Sub"},
                                             {"TANH", "Tanh"}});

Held twin(LiteNode& from) {
  Helds inputs;
  for (std::size_t index = 0; index < from.node().inputs.size(); ++index)
    inputs.push_back(from.input(index));
  const std::string_view op = std::ranges::find(kTwins, from.node().op, &Twin::first)->second;
  return from.out.broadcast(op, inputs, from.format());
}

// A step on the way to the result.
Held step(LiteNode& from, std::string_view op, const Helds& inputs) {
  return from.out.broadcast(op, inputs, unrounded(inputs.back().format));
}

Held extreme(LiteNode& from) {
  return from.out.broadcast(from.node().op == "MAXIMUM" ? "Max" : "Min",
                            {from.copied(0), from.copied(1)}, from.format());
}

// Its kernel negates integers as they are stored.
Held negation(LiteNode& from) {
  const Held x = from.input(0);
  if (!x.format.is_quantized()) return step(from, "Neg", {x});
  return from.out.relabelled(step(from, "Neg", {from.out.relabelled(x, {DType::kInt32})}),
                             from.format());
}

Held clip(LiteNode& from) {
  const Held x = from.input(0);
  const std::string_view op = from.node().op;
  return from.out.mapped("Clip",
                         {x, from.out.scalar_for(x, op == "RELU_N1_TO_1" ? -1 : 0),
                          from.out.scalar_for(x, op == "RELU6" ? 6 : 1)},
                         from.format());
}

Held leaky(LiteNode& from) {
  return from.out.mapped("LeakyRelu", {from.input(0)}, from.format(),
                         {{"alpha", from.node().real("alpha", 0)}});
}

Held gelu(LiteNode& from) {
  constexpr int kFirstWithGelu = 20;
  from.out.need_opset(kFirstWithGelu);
  const std::string form = from.node().integer("approximate", 0) != 0 ? "tanh" : "none";
  return from.out.mapped("Gelu", {from.input(0)}, from.format(), {{"approximate", form}});
}

Held inverse_root(LiteNode& from) {
  return from.out.mapped("Reciprocal", {step(from, "Sqrt", {from.input(0)})}, from.format());
}

Held square(LiteNode& from) {
  const Held x = from.has(1) ? step(from, "Sub", {from.input(0), from.input(1)}) : from.input(0);
  return from.out.broadcast("Mul", {x, x}, from.format());
}

Held unequal(LiteNode& from) {
  return step(from, "Not",
              {from.out.broadcast("Equal", {from.input(0), from.input(1)}, from.format())});
}

Held floor_division(LiteNode& from) {
  const Held a = from.input(0);
  const Held b = from.input(1);
  const bool gives_remainder = from.node().op == "FLOOR_MOD";
  if (!a.format.is_real()) {
    const Held rest = step(from, "Mod", {a, b});
    return gives_remainder ? rest : step(from, "Div", {step(from, "Sub", {a, rest}), b});
  }
  const Held whole = step(from, "Floor", {step(from, "Div", {a, b})});
  return gives_remainder ? step(from, "Sub", {a, step(from, "Mul", {whole, b})}) : whole;
}

Held angle(LiteNode& from) {
  OnnxAssembly& out = from.out;
  const Held y = from.input(0);
  const Held x = from.input(1);
  const auto number = [&](double value) { return out.scalar_for(x, value); };
  const auto test = [&](std::string_view op, const Held& value) {
    return out.broadcast(op, {value, number(0)}, {DType::kBool});
  };
  const Held slope = step(from, "Where", {test("Equal", y), number(0), step(from, "Div", {y, x})});
  const Held half_turn =
      step(from, "Where", {test("Less", y), number(-std::numbers::pi), number(std::numbers::pi)});
  return step(
      from, "Add",
      {step(from, "Atan", {slope}), step(from, "Where", {test("Less", x), half_turn, number(0)})});
}

Held choice(LiteNode& from) {
  const Held yes = from.copied(1);
  Held condition = from.input(0);
  // That of the older operator may choose whole rows.
  if (from.node().op == "SELECT" && condition.rank() == 1 && yes.rank() > 1)
    condition = reshaped(condition, ops::joined(condition.shape(), Shape(yes.rank() - 1, 1)));
  return from.out.broadcast("Where", {condition, yes, from.copied(2)}, from.format());
}

Held as_it_is(LiteNode& from) { return from.input(0); }
Held cast(LiteNode& from) { return from.out.relabelled(from.input(0), from.format()); }

Held zeros(LiteNode& from) {
  return from.out.constant(Tensor(from.format().type, from.shape()), from.format().quantization);
}

Held fake_quantized(LiteNode& from) {
  const Node& node = from.node();
  if (node.integer("num_bits", 0) != 8) refuse("FAKE_QUANT of other than 8 bits");
  const double scale = (node.real("max", 0) - node.real("min", 0)) / UINT8_MAX;
  if (!(scale > 0)) refuse("FAKE_QUANT of an empty range");
  const double zero = std::clamp<double>(std::round(-node.real("min", 0) / scale), 0, UINT8_MAX);
  return from.out.as(from.input(0), Format::of(DType::kUint8, scale, zero));
}

}  // namespace

void add_functions(Rules& rules) {
  for (const Twin& one : kTwins) rules.emplace(one.first, twin);
  rules.insert({{"ATAN2", angle},
                {"CAST", cast},
                {"DENSIFY", as_it_is},
                {"DEQUANTIZE", as_it_is},
                {"FAKE_QUANT", fake_quantized},
                {"FLOOR_DIV", floor_division},
                {"FLOOR_MOD", floor_division},
                {"GELU", gelu},
                {"LEAKY_RELU", leaky},
                {"MAXIMUM", extreme},
                {"MINIMUM", extreme},
                {"NEG", negation},
                {"NOT_EQUAL", unequal},
                {"QUANTIZE", as_it_is},
                {"RELU6", clip},
                {"RELU_0_TO_1", clip},
                {"RELU_N1_TO_1", clip},
                {"RSQRT", inverse_root},
                {"SELECT", choice},
                {"SELECT_V2", choice},
                {"SQUARE", square},
                {"SQUARED_DIFFERENCE", square},
                {"ZEROS_LIKE", zeros}});
}

}  // namespace opfit::conversion::from_tflite
