// Element-wise operators of one operand.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/ops/arithmetic.h"
#include "core/ops/cast.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

struct Parameters {
  double alpha = 0;
  double beta = 0;
};

// Evaluated in double and rounded once, so that a float result hardly depends on the libm.
using Formula = double (*)(double, Parameters);

struct Function {
  std::string_view op;
  Formula formula;
  Parameters defaults;
  Traits traits = {kUnary};
  std::string_view beta_name = "beta";
  std::string_view alpha_name = "alpha";
};

template <double (*kFunction)(double)>
double plain(double x, Parameters /*unused*/) {
  return kFunction(x);
}

double absolute(double x) { return std::fabs(x); }
double negated(double x) { return -x; }
double reciprocal(double x) { return 1 / x; }
double sign(double x) { return x == 0 || std::isnan(x) ? x : std::copysign(1.0, x); }
double relu(double x) { return std::max(x, 0.0); }
double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }
double softplus(double x) { return relu(x) + std::log1p(std::exp(-std::fabs(x))); }
double softsign(double x) { return x / (1 + std::fabs(x)); }
double mish(double x) { return x * std::tanh(softplus(x)); }
double hard_swish(double x) { return x * std::clamp((x / 6) + 0.5, 0.0, 1.0); }
double gelu(double x) { return x * std::erfc(-x / std::numbers::sqrt2) / 2; }

double tanh_gelu(double x) {
  constexpr double kCubic = 0.044715;
  const double inner = std::sqrt(2 / std::numbers::pi) * (x + (kCubic * x * x * x));
  return x * (1 + std::tanh(inner)) / 2;
}

double leaky_relu(double x, Parameters p) { return x < 0 ? p.alpha * x : x; }
double thresholded_relu(double x, Parameters p) { return x > p.alpha ? x : 0; }
double elu(double x, Parameters p) { return x < 0 ? p.alpha * std::expm1(x) : x; }
double celu(double x, Parameters p) { return x < 0 ? p.alpha * std::expm1(x / p.alpha) : x; }
double selu(double x, Parameters p) { return p.beta * elu(x, p); }
double swish(double x, Parameters p) { return x * sigmoid(p.alpha * x); }
double hard_sigmoid(double x, Parameters p) { return std::clamp((p.alpha * x) + p.beta, 0.0, 1.0); }
double linear(double x, Parameters p) { return (p.alpha * x) + p.beta; }
double scaled_tanh(double x, Parameters p) { return p.alpha * std::tanh(p.beta * x); }
double parametric_softplus(double x, Parameters p) { return p.alpha * softplus(p.beta * x); }

double shrink(double x, Parameters p) {
  if (x < -p.alpha) return x + p.beta;
  return x > p.alpha ? x - p.beta : 0;
}

// onnxruntime has these in opsets where ONNX has not.
constexpr Traits kRuntimeFunction{.family = kUnary, .types = typed_as_input};

constexpr auto kFunctions = std::to_array<Function>({
    {"Abs", plain<absolute>, {}, {.family = kUnary, .properties = kMindsSign, .bounds = {0}}},
    {"Acos", plain<::acos>},
    {"Acosh", plain<::acosh>},
    {"Affine", linear, {1}, kRuntimeFunction},
    {"Asin", plain<::asin>},
    {"Asinh", plain<::asinh>},
    {"Atan", plain<::atan>},
    {"Atanh", plain<::atanh>},
    {"Ceil", plain<::ceil>},
    {"Celu", celu, {1}},
    {"Cos", plain<::cos>, {}, {kUnary, kMakesNegatives}},
    {"Cosh", plain<::cosh>},
    {"Elu", elu, {1}},
    {"Erf", plain<::erf>},
    {"Exp", plain<::exp>, {}, {.family = kUnary, .bounds = {0}}},
    {"Floor", plain<::floor>},
    {"Gelu", plain<gelu>},
    {"HardSigmoid",
     hard_sigmoid,
     {0.2F, 0.5F},
     {.family = kUnary, .properties = kActivation, .bounds = {0, 1}}},
    {"HardSwish", plain<hard_swish>, {}, {kUnary, kActivation}},
    {"LeakyRelu", leaky_relu, {0.01F}, {kUnary, kActivation}},
    {"Log", plain<::log>, {}, {kUnary, kMakesNegatives}},
    {"Mish", plain<mish>},
    {"Neg", plain<negated>, {}, {kUnary, kMakesNegatives}},
    {"ParametricSoftplus", parametric_softplus, {1, 1}, kRuntimeFunction},
    {"Reciprocal", plain<reciprocal>},
    {"Relu",
     plain<relu>,
     {},
     {.family = kUnary, .properties = kActivation | kMindsSign, .bounds = {0}}},
    {"Round", plain<::nearbyint>},
    {"Scale", linear, {1}, kRuntimeFunction, "", "scale"},
    {"ScaledTanh", scaled_tanh, {1, 1}, kRuntimeFunction},
    {"Selu", selu, {1.67326319F, 1.05070102F}, {kUnary}, "gamma"},
    {"Shrink", shrink, {0.5F}, {kUnary}, "bias", "lambd"},
    {"Sigmoid", plain<sigmoid>, {}, {.family = kUnary, .bounds = {0, 1}}},
    {"Sign", plain<sign>, {}, {kUnary, kMindsSign}},
    {"Sin", plain<::sin>, {}, {kUnary, kMakesNegatives}},
    {"Sinh", plain<::sinh>},
    {"Softplus", plain<softplus>},
    {"Softsign", plain<softsign>},
    {"Sqrt", plain<::sqrt>, {}, {.family = kUnary, .bounds = {0}}},
    {"Swish", swish, {1}},
    {"Tan", plain<::tan>},
    {"Tanh", plain<::tanh>, {}, {.family = kUnary, .bounds = {-1, 1}}},
    {"ThresholdedRelu", thresholded_relu, {1}, kRuntimeFunction},
});

const Function* function_named(std::string_view op) {
  const auto* found = std::ranges::find(kFunctions, op, &Function::op);
  return found == kFunctions.end() ? nullptr : found;
}

Tensor mapped(const Tensor& x, Formula formula, Parameters parameters) {
  const Tensor wide = widened_float(x);
  Tensor y(wide.type(), x.shape());
  visit_float(y.type(), [&]<class T>(std::type_identity<T>) {
    std::ranges::transform(wide.values<T>(), y.mutable_values<T>().begin(),
                           [=](T value) { return static_cast<T>(formula(value, parameters)); });
  });
  return cast(y, x.type());
}

// A double cannot hold every int64, so those that keep the magnitude stay in integers.
Tensor integer_function(const Function& function, const Tensor& x, Parameters parameters) {
  const std::string_view op = function.op;
  const Tensor zero(x.type(), {});
  if (op == "Relu") return maximum(x, zero);
  if (op == "Neg") return subtract(zero, x);
  if (op == "Abs") return is_signed_integer(x.type()) ? maximum(x, subtract(zero, x)) : x;
  if (op != "Sign" && op != "Erf" && op != "Shrink") require_float(x);
  return cast(mapped(cast(x, DType::kFloat64), function.formula, parameters), x.type());
}

Formula formula_of(const Function& function, const Node& node) {
  const std::string_view approximation = node.text("approximate", "none");
  if (approximation == "none") return function.formula;
  if (function.op != "Gelu" || approximation != "tanh") {
    fail("approximate is '{}', which ONNX does not define", approximation);
  }
  return plain<tanh_gelu>;
}

Tensor unary(const Call& call) {
  const Node& node = call.node;
  const Function& function = *function_named(node.op);
  const Tensor& x = call.input(0);
  const Parameters parameters{.alpha = node.real(function.alpha_name, function.defaults.alpha),
                              .beta = node.real(function.beta_name, function.defaults.beta)};
  if (is_integer(x.type())) return integer_function(function, x, parameters);
  return mapped(x, formula_of(function, node), parameters);
}

template <class Predicate>
Tensor tested(const Tensor& x, Predicate predicate) {
  Tensor y(DType::kBool, x.shape());
  std::ranges::transform(x.to_doubles(), y.mutable_values<bool>().begin(), predicate);
  return y;
}

Tensor logical_not(const Call& call) {
  require_type(call.input(0), DType::kBool, "the operand");
  return tested(call.input(0), [](double value) { return value == 0; });
}

Tensor is_nan(const Call& call) {
  return tested(call.input(0), [](double value) { return std::isnan(value); });
}

Tensor is_inf(const Call& call) {
  const bool negative = call.node.integer("detect_negative", 1) != 0;
  const bool positive = call.node.integer("detect_positive", 1) != 0;
  return tested(call.input(0), [=](double value) {
    return std::isinf(value) && (value < 0 ? negative : positive);
  });
}

}  // namespace

void add_unary_operators(Table& table) {
  for (const Function& function : kFunctions) table.add(function.op, unary, function.traits);
  table.add("Not", logical_not, {kLogic});
  table.add("IsNaN", is_nan, {kLogic});
  table.add("IsInf", is_inf, {kLogic});
}

}  // namespace opfit::ops
