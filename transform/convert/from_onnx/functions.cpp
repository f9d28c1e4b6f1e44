// Element-wise operators.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/base/text.h"
#include "transform/convert/from_onnx/rules.h"

namespace opfit::conversion::from_onnx {
namespace {

constexpr double kNoBound = std::numeric_limits<double>::infinity();

using Namesake = std::pair<std::string_view, std::string_view>;

constexpr auto kFunctionNames = std::to_array<Namesake>({{"Abs", "ABS"},
                                                         {"Ceil", "CEIL"},
                                                         {"Cos", "COS"},
                                                         {"Exp", "EXP"},
                                                         {"Floor", "FLOOR"},
                                                         {"HardSwish", "HARD_SWISH"},
                                                         {"Log", "LOG"},
                                                         {"Not", "LOGICAL_NOT"},
                                                         {"Round", "ROUND"},
                                                         {"Sigmoid", "LOGISTIC"},
                                                         {"Sign", "SIGN"},
                                                         {"Sin", "SIN"},
                                                         {"Tanh", "TANH"}});
constexpr auto kOperationNames = std::to_array<Namesake>({{"Add", "ADD"},
                                                          {"Sum", "ADD"},
                                                          {"Mul", "MUL"},
                                                          {"Max", "MAXIMUM"},
                                                          {"Min", "MINIMUM"},
                                                          {"And", "LOGICAL_AND"},
                                                          {"Or", "LOGICAL_OR"},
                                                          {"Xor", "NOT_EQUAL"}});
constexpr auto kTestNames = std::to_array<Namesake>({{"Equal", "EQUAL"},
                                                     {"Less", "LESS"},
                                                     {"LessOrEqual", "LESS_EQUAL"},
                                                     {"Greater", "GREATER"},
                                                     {"GreaterOrEqual", "GREATER_EQUAL"}});

std::string_view namesake_in(std::span<const Namesake> names, const Translator& from) {
  return std::ranges::find(names, from.layer().op, &Namesake::first)->second;
}

// Whether it is one number, to within a float16's rounding.
bool is_number(Translator& from, const Operand& operand, double number) {
  const Analysis& analysis = from.layers().analysis();
  if (!analysis.constants().contains(operand.value) || analysis.type(operand.value).elements() != 1)
    return false;
  const double tolerance = bit_width(analysis.type(operand.value).element) == 16 ? 1e-3 : 1e-5;
  const double value = from.out.reals(from.read(operand)).to_doubles()[0];
  return number == std::round(number) ? value == number
                                      : std::abs((value / number) - 1) < tolerance;
}

// Of a layer with two inputs, the one that `before` does not give.
const Operand& other_input(const Layer& layer, const Layer& before) {
  return layer.inputs[layer.inputs[0].value == before.outputs[0].value ? 1 : 0];
}

bool is_operator(const Layer* layer, std::string_view op) {
  return layer != nullptr && layer->op == op;
}

// x * (1 + erf(x / √2)) / 2, from its first layer on. Exporters multiply in any order.
bool absorbs_gelu(Translator& from) {
  const Layer& first = from.layer();
  const double factor = first.op == "Div" ? std::numbers::sqrt2 : 1 / std::numbers::sqrt2;
  const Layer* erf = from.follower();
  if (!is_operator(erf, "Erf") || !is_number(from, first.inputs[1], factor)) return false;
  const Layer* sum = from.follower_of(*erf);
  if (!is_operator(sum, "Add") || !is_number(from, other_input(*sum, *erf), 1)) return false;
  const ValueId x = first.inputs[0].value;
  std::vector<const Layer*> parts{erf, sum};
  int inputs = 0;
  int halves = 0;
  const auto counts = [&](const Operand& operand) {
    ++(operand.value == x ? inputs : halves);
    return operand.value == x || is_number(from, operand, 0.5);
  };
  while (inputs + halves < 2) {
    const Layer* product = from.follower_of(*parts.back());
    if (!is_operator(product, "Mul")) return false;
    const Operand& operand = other_input(*product, *parts.back());
    const LayerId maker = from.layers().producer(operand.value);
    const bool is_half_of_x = operand.value != x && maker != kAbsent &&
                              from.layers()[maker].op == "Mul" &&
                              from.follower_of(from.layers()[maker]) == product;
    if (is_half_of_x ? !std::ranges::all_of(from.layers()[maker].inputs, counts) : !counts(operand))
      return false;
    parts.push_back(product);
  }
  const Analysis& analysis = from.layers().analysis();
  if (inputs != 1 || halves != 1 ||
      analysis.type(parts.back()->outputs[0].value).dims != analysis.type(x).dims)
    return false;
  for (const Layer* part : parts) from.absorb(*part);
  return true;
}

Held function(Translator& from) {
  return from.out.unary(namesake_in(kFunctionNames, from), from.input(0), from.wanted());
}

Held operation(Translator& from) {
  if (from.layer().op == "Mul" && absorbs_gelu(from))
    return from.out.unary("GELU", from.input(0), from.wanted());
  const std::string_view op = namesake_in(kOperationNames, from);
  const Helds operands = from.inputs();
  // A partial sum has no format.
  const bool is_one_step = operands.size() == 2 || op != "ADD";
  Held y = operands[0];
  for (std::size_t at = 1; at < operands.size(); ++at)
    y = from.out.binary(op, y, operands[at], is_one_step ? from.wanted() : Format{});
  return y;
}

Held test(Translator& from) {
  return from.out.compared(namesake_in(kTestNames, from), from.input(0), from.input(1));
}

Held mean_of_inputs(Translator& from) {
  const Helds operands = from.inputs();
  Held y = operands[0];
  for (std::size_t at = 1; at < operands.size(); ++at) y = from.out.binary("ADD", y, operands[at]);
  return from.out.binary("MUL", y, 1 / static_cast<double>(operands.size()));
}

Held difference(Translator& from) {
  const Layer* next = from.follower();
  const bool is_squared =
      (is_operator(next, "Mul") && next->inputs[0].value == next->inputs[1].value) ||
      (is_operator(next, "Pow") && is_number(from, next->inputs[1], 2) &&
       from.read(next->inputs[1]).rank() <= std::ssize(from.shape()));
  if (is_squared) from.absorb(*next);
  return from.out.binary(is_squared ? "SQUARED_DIFFERENCE" : "SUB", from.input(0), from.input(1),
                         from.wanted());
}

Held quotient(Translator& from) {
  LiteAssembly& out = from.out;
  const Held x = from.input(0);
  if (absorbs_gelu(from)) return out.unary("GELU", x, from.wanted());
  // Few chips divide.
  if (x.format.is_quantized() && from.wanted().is_quantized() && from.is_constant(1)) {
    std::vector<double> factors = from.setting(1).to_doubles();
    for (double& factor : factors) factor = 1 / factor;
    return out.binary("MUL", x, out.numbers(DType::kFloat32, from.input(1).shape(), factors),
                      from.wanted());
  }
  return out.binary("DIV", x, from.input(1), from.wanted());
}

Held root(Translator& from) {
  const Layer* next = from.follower();
  const bool is_inverted = is_operator(next, "Reciprocal") ||
                           (is_operator(next, "Div") && is_number(from, next->inputs[0], 1));
  if (is_inverted) from.absorb(*next);
  return reshaped(from.out.unary(is_inverted ? "RSQRT" : "SQRT", from.input(0), from.wanted()),
                  from.shape());
}

Held power(Translator& from) {
  LiteAssembly& out = from.out;
  const Held x = from.input(0);
  const auto is_to = [&](double exponent) {
    return from.is_constant(1) && from.setting(1).to_doubles() == std::vector{exponent} &&
           x.shape() == from.shape();
  };
  if (is_to(2)) return out.binary("MUL", x, x, from.wanted());
  if (is_to(3)) return out.binary("MUL", out.binary("MUL", x, x), x);
  if (x.format.is_real() && (is_to(0.5) || is_to(-0.5)))
    return out.unary(is_to(0.5) ? "SQRT" : "RSQRT", x, from.wanted());
  if (!x.format.is_real() && !from.input(1).format.is_real())
    return out.binary("POW", x, from.input(1));
  const Held y = out.binary("POW", out.as_floats(x), out.as_floats(from.input(1)));
  return x.format.is_real() ? y : out.as(y, x.format);
}

Held remainder(Translator& from) {
  LiteAssembly& out = from.out;
  const Held x = from.input(0);
  if (from.node().integer("fmod", 0) == 0) return out.binary("FLOOR_MOD", x, from.input(1));
  const Held size = out.binary("FLOOR_MOD", out.unary("ABS", x), out.unary("ABS", from.input(1)));
  return out.binary("MUL", size, out.unary("SIGN", x));
}

Held negation(Translator& from) {
  const Held x = from.input(0);
  return x.format.is_quantized() ? from.out.binary("MUL", x, -1, from.wanted())
                                 : from.out.unary("NEG", x);
}

Held reciprocal(Translator& from) {
  return from.out.binary("DIV", from.out.scalar(1), from.input(0));
}

Held rectified(Translator& from) {
  return from.out.clamped(from.input(0), 0, kNoBound, from.wanted());
}

Held clipped(Translator& from) {
  LiteAssembly& out = from.out;
  Held x = from.input(0);
  const auto varies = [&](std::size_t index) {
    return from.has(index) && !from.is_constant(index);
  };
  if (varies(1) || varies(2)) {
    if (from.has(1)) x = out.binary("MAXIMUM", x, reshaped(from.input(1), {}), from.wanted());
    return from.has(2) ? out.binary("MINIMUM", x, reshaped(from.input(2), {}), from.wanted()) : x;
  }
  const auto bound = [&](std::string_view name, std::size_t index, double otherwise) {
    const double value = from.number(index, from.node().real(name, static_cast<float>(otherwise)));
    return std::abs(value) >= std::numeric_limits<float>::max() ? std::copysign(kNoBound, value)
                                                                : value;
  };
  const double most = bound("max", 2, kNoBound);
  return out.clamped(x, std::min(bound("min", 1, -kNoBound), most), most, from.wanted());
}

Held leaky_relu(Translator& from) {
  return from.out.unary("LEAKY_RELU", from.input(0), from.wanted(),
                        {{"alpha", from.node().real("alpha", 0.01F)}});
}

Held sloped_relu(Translator& from) {
  LiteAssembly& out = from.out;
  const Held x = from.input(0);
  if (!x.format.is_real()) refuse("PRelu of integers");
  if (from.is_constant(1) && from.input(1).size() == 1) {
    const auto alpha = static_cast<float>(from.number(1, 0));
    return out.unary("LEAKY_RELU", x, from.wanted(), {{"alpha", alpha}});
  }
  from.favour_channels_last();
  const Format wanted = from.wanted();
  if (x.format.type != DType::kInt16 && wanted.type != DType::kInt16)
    return out.binary("PRELU", x, from.input(1), wanted);
  // For int16, LiteRT and compilers for NPUs each need another type of slope.
  const Held below = out.binary("MUL", out.clamped(x, -kNoBound, 0), from.input(1), wanted);
  return out.binary("ADD", out.clamped(x, 0, kNoBound), below, wanted);
}

Held hard_sigmoid(Translator& from) {
  LiteAssembly& out = from.out;
  const Held x = from.input(0);
  const double alpha = from.node().real("alpha", 0.2F);
  const double beta = from.node().real("beta", 0.5F);
  const Format wanted = from.wanted();
  if (x.format.is_quantized() && wanted.is_quantized() && alpha > 0) {
    // The same integers in a smaller scale, so that this step loses nothing.
    const Format exact = Format::of(x.format.type, x.format.scale() * alpha, x.format.zero_point());
    return out.clamped(out.binary("ADD", out.binary("MUL", x, alpha, exact), beta, wanted), 0, 1,
                       wanted);
  }
  // RELU6 is fused, and every runtime has it.
  constexpr double kSix = 6;
  const Held line = out.binary("ADD", out.binary("MUL", x, kSix * alpha), kSix * beta);
  return out.binary("MUL", out.clamped(line, 0, kSix), 1 / kSix);
}

Held gelu(Translator& from) {
  const bool is_approximate = from.node().text("approximate", "none") == "tanh";
  return from.out.unary("GELU", from.input(0), from.wanted(),
                        {{"approximate", std::int64_t{is_approximate}}});
}

Held elu(Translator& from) {
  LiteAssembly& out = from.out;
  const Held x = from.input(0);
  const double alpha = from.node().real("alpha", 1);
  if (alpha == 1) return out.unary("ELU", x, from.wanted());
  const Held below = out.unary("ELU", out.binary("MINIMUM", out.as_floats(x), 0));
  return out.binary("ADD", out.binary("MUL", below, alpha),
                    out.clamped(out.as_floats(x), 0, kNoBound));
}

// In a form that cannot overflow.
Held softplus(Translator& from) {
  LiteAssembly& out = from.out;
  const Held x = out.as_floats(from.input(0));
  const Held tail = out.unary("EXP", out.unary("NEG", out.unary("ABS", x)));
  return out.binary("ADD", out.clamped(x, 0, kNoBound),
                    out.unary("LOG", out.binary("ADD", tail, 1)));
}

// Abramowitz and Stegun's 7.1.26, which is within 1.5e-7.
Held error_function(Translator& from) {
  constexpr double kSlope = 0.3275911;
  constexpr auto kTerms =
      std::to_array({1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592});
  LiteAssembly& out = from.out;
  const Held x = out.as_floats(from.input(0));
  const Held t = out.binary("DIV", out.scalar(1),
                            out.binary("ADD", out.binary("MUL", out.unary("ABS", x), kSlope), 1));
  Held series = out.binary("MUL", t, kTerms[0]);
  for (const double term : std::span(kTerms).subspan(1))
    series = out.binary("MUL", out.binary("ADD", series, term), t);
  const Held rest =
      out.binary("MUL", series, out.unary("EXP", out.unary("NEG", out.binary("MUL", x, x))));
  return out.binary("MUL", out.binary("SUB", out.scalar(1), rest), out.unary("SIGN", x));
}

Held tangent(Translator& from) {
  const Held x = from.input(0);
  return from.out.binary("DIV", from.out.unary("SIN", x), from.out.unary("COS", x));
}

Held is_nan(Translator& from) {
  const Held x = from.out.as_floats(from.input(0));
  return from.out.compared("NOT_EQUAL", x, x);
}

Held choice(Translator& from) {
  return from.out.selected(from.input(0), from.input(1), from.input(2), from.wanted());
}

// Floats of every width are held as float32.
Held cast(Translator& from) {
  const Held x = from.input(0);
  const DType type = from.type();
  if (!is_computable(type) || bit_width(type) < 8 || type == DType::kUint64)
    refuse("a cast to " + std::string(name_of(type)));
  if (is_float(type)) return x.format.is_real() ? x : from.out.as_floats(x);
  return from.out.as(x, {type});
}

}  // namespace

void add_function_rules(Rules& rules) {
  for (const Namesake& one : kFunctionNames) rules.emplace(one.first, function);
  for (const Namesake& one : kOperationNames) rules.emplace(one.first, operation);
  for (const Namesake& one : kTestNames) rules.emplace(one.first, test);
  rules.insert({{"Cast", cast},
                {"CastLike", cast},
                {"Clip", clipped},
                {"Div", quotient},
                {"Elu", elu},
                {"Erf", error_function},
                {"Gelu", gelu},
                {"com.microsoft.Gelu", gelu},
                {"HardSigmoid", hard_sigmoid},
                {"IsNaN", is_nan},
                {"LeakyRelu", leaky_relu},
                {"Mean", mean_of_inputs},
                {"Mod", remainder},
                {"Neg", negation},
                {"PRelu", sloped_relu},
                {"Pow", power},
                {"Reciprocal", reciprocal},
                {"Relu", rectified},
                {"Softplus", softplus},
                {"Sqrt", root},
                {"Sub", difference},
                {"Tan", tangent},
                {"Where", choice}});
}

}  // namespace opfit::conversion::from_onnx
