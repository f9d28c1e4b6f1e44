// Element-wise operators of several operands, with broadcasting.
#include <array>
#include <cmath>
#include <functional>

#include "core/ops/arithmetic.h"
#include "core/ops/elementwise.h"
#include "core/ops/rearrange.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

using Arithmetic = Tensor (*)(const Tensor&, const Tensor&);

const Tensor& number(const Call& call, std::size_t index) {
  const Tensor& tensor = call.input(index);
  if (tensor.type() == DType::kBool) fail("an operand is bool, not a number");
  return tensor;
}

template <Arithmetic kFunction>
Tensor binary(const Call& call) {
  return kFunction(number(call, 0), call.input(1));
}

// Half floats are rounded once, at the end.
Tensor wide_fold(const Call& call, Arithmetic function) {
  Tensor result = widened(number(call, 0));
  for (std::size_t index = 1; index < call.inputs.size(); ++index) {
    require_same_type(call.input(0), call.input(index));
    result = function(result, widened(call.input(index)));
  }
  return result;
}

template <Arithmetic kFunction>
Tensor variadic(const Call& call) {
  return cast(wide_fold(call, kFunction), call.input(0).type());
}

Tensor mean(const Call& call) {
  require_float(call.input(0));
  const Tensor sum = wide_fold(call, add);
  const Tensor count = cast(scalar<std::uint64_t>(call.inputs.size()), sum.type());
  return cast(divide(sum, count), call.input(0).type());
}

template <class Compare>
Tensor comparison(const Call& call) {
  return combined(call.input(0), call.input(1), Compare{});
}

template <class Connective>
Tensor logical(const Call& call) {
  require_type(call.input(0), DType::kBool, "each operand");
  require_same_type(call.input(0), call.input(1));
  return zipped<bool>(call.input(0), call.input(1), Connective{});
}

Tensor mod(const Call& call) {
  const bool sign_of_divisor = call.node.integer("fmod", 0) == 0;
  if (sign_of_divisor && is_float(call.input(0).type())) fail("floats need fmod = 1");
  return combined(number(call, 0), call.input(1), [=]<class T>(T x, T y) -> T {
    if constexpr (std::is_floating_point_v<T>) {
      return std::fmod(x, y);
    } else {
      require_divisible(x, y);
      const T rest = x % y;
      return sign_of_divisor && rest != 0 && (rest > 0) != (y > 0) ? rest + y : rest;
    }
  });
}

std::int64_t integer_power(std::int64_t base, std::int64_t exponent) {
  if (exponent < 0 && base == 0) fail("zero is raised to a negative power");
  if (exponent < 0 && base != 1 && base != -1) return 0;
  std::uint64_t result = 1;
  std::uint64_t square = base;
  for (; exponent != 0; exponent /= 2, square *= square) {
    if (exponent % 2 != 0) result *= square;
  }
  return static_cast<std::int64_t>(result);
}

Tensor power(const Call& call) {
  const Tensor& base = number(call, 0);
  const Tensor& exponent = number(call, 1);
  if (is_float(base.type()) && exponent.rank() == 0 && real_of(exponent, "the exponent") == 2) {
    return multiply(base, base);
  }
  const Tensor result =
      is_integer(base.type()) && is_integer(exponent.type())
          ? zipped<std::int64_t>(cast(base, DType::kInt64), cast(exponent, DType::kInt64),
                                 integer_power)
          : zipped<double>(cast(base, DType::kFloat64), cast(exponent, DType::kFloat64),
                           [](double x, double y) { return std::pow(x, y); });
  return cast(result, base.type());
}

template <class Function>
Tensor bitwise(const Tensor& a, const Tensor& b, Function function) {
  if (!is_integer(a.type())) fail("an operand is {}, not an integer", name_of(a.type()));
  require_same_type(a, b);
  return cast(zipped<std::uint64_t>(cast(a, DType::kUint64), cast(b, DType::kUint64), function),
              a.type());
}

template <class Function>
Tensor bitwise_pair(const Call& call) {
  return bitwise(call.input(0), call.input(1), Function{});
}

Tensor bitwise_not(const Call& call) {
  return bitwise(call.input(0), cast(scalar(-1), call.input(0).type()), std::bit_xor<>{});
}

Tensor bit_shift(const Call& call) {
  if (is_signed_integer(call.input(0).type())) fail("only unsigned integers can be shifted");
  if (call.node.attribute("direction") == nullptr) fail("the attribute 'direction' is missing");
  const bool left = choice(call.node, "direction", {"LEFT", "RIGHT"}) == "LEFT";
  return bitwise(call.input(0), call.input(1), [left](std::uint64_t x, std::uint64_t by) {
    if (by >= 64) return std::uint64_t{0};
    return left ? x << by : x >> by;
  });
}

Tensor prelu(const Call& call) {
  const Tensor& x = number(call, 0);
  const Tensor y = combined(x, call.input(1), []<class T>(T value, T slope) -> T {
    return value >= T{} ? value : static_cast<Wrapping<T>>(value) * slope;
  });
  require_shape(y, x.shape(), "the input times the slope");
  return y;
}

std::optional<Tensor> clip_bound(const Call& call, std::string_view name, std::size_t index) {
  if (const auto* bound = call.node.find<float>(name)) {
    return cast(scalar(*bound), call.input(0).type());
  }
  if (const Tensor* bound = call.optional(index)) return scalar_of(*bound, name);
  return std::nullopt;
}

Tensor clip(const Call& call) {
  Tensor y = number(call, 0);
  if (const auto least = clip_bound(call, "min", 1)) y = maximum(y, *least);
  if (const auto most = clip_bound(call, "max", 2)) y = minimum(y, *most);
  return y;
}

Tensor where(const Call& call) {
  const Tensor& condition = call.input(0);
  const Tensor& a = call.input(1);
  const Tensor& b = call.input(2);
  require_type(condition, DType::kBool, "the condition");
  require_same_type(a, b);
  const Shape shape = broadcast_shape(condition.shape(), broadcast_shape(a.shape(), b.shape()));
  Tensor y = unfilled(a.type(), shape);
  const bool* takes_a = condition.values<bool>().data();
  Walk walk(shape, {broadcast_strides(a.shape(), shape), broadcast_strides(b.shape(), shape),
                    broadcast_strides(condition.shape(), shape)});
  visit_width(y, [&]<class T>(std::type_identity<T>) {
    const T* first = a.values<T>().data();
    const T* second = b.values<T>().data();
    T* to = y.mutable_values<T>().data();
    while (walk.next()) {
      for (std::int64_t i = 0; i < walk.length(); ++i) {
        const std::array<T, 2> choices{second[walk.at(1, i)], first[walk.at(0, i)]};
        *to++ = choices[takes_a[walk.at(2, i)] ? 1 : 0];
      }
    }
  });
  return y;
}

}  // namespace

void add_binary_operators(Table& table) {
  constexpr Traits kTest{kLogic, {}, {kData}};
  constexpr Traits kSymmetricTest{kLogic, kCommutative, {kData}};
  constexpr Traits kExtreme{kArithmetic, kCommutative | kSelects | kMindsSign, {kData}};
  table.add("Add", &binary<add>, {kArithmetic, kAffine | kCommutative, {kData}});
  table.add("Sub", &binary<subtract>, {kArithmetic, kAffine | kMakesNegatives, {kData}});
  table.add("Mul", &binary<multiply>, {kArithmetic, kAffine | kCommutative, {kData}});
  table.add("Div", &binary<divide>, {kArithmetic, kAffine, {kData}});
  table.add("Mod", mod, {kArithmetic, {}, {kData}});
  table.add("Pow", power, {kArithmetic});
  table.add("PRelu", prelu, {kArithmetic, kActivation, {kData, kWeights}});
  table.add("Clip", clip, {kUnary, kActivation | kSelects | kMindsSign});
  table.add("Sum", &variadic<add>, {kArithmetic, kAffine | kCommutative, {kData}});
  table.add("Max", &variadic<maximum>, kExtreme);
  table.add("Min", &variadic<minimum>, kExtreme);
  table.add("Mean", mean, {kArithmetic, kCommutative, {kData}});
  table.add("Equal", &comparison<std::equal_to<>>, kSymmetricTest);
  table.add("Less", &comparison<std::less<>>, kTest);
  table.add("LessOrEqual", &comparison<std::less_equal<>>, kTest);
  table.add("Greater", &comparison<std::greater<>>, kTest);
  table.add("GreaterOrEqual", &comparison<std::greater_equal<>>, kTest);
  table.add("And", &logical<std::logical_and<>>, kSymmetricTest);
  table.add("Or", &logical<std::logical_or<>>, kSymmetricTest);
  table.add("Xor", &logical<std::not_equal_to<>>, kSymmetricTest);
  table.add("BitwiseAnd", &bitwise_pair<std::bit_and<>>, kSymmetricTest);
  table.add("BitwiseOr", &bitwise_pair<std::bit_or<>>, kSymmetricTest);
  table.add("BitwiseXor", &bitwise_pair<std::bit_xor<>>, kSymmetricTest);
  table.add("BitwiseNot", bitwise_not, {kLogic});
  table.add("BitShift", bit_shift, kTest);
  table.add("Where", where, {kLogic, kSelects, {kSetting, kData}});
}

}  // namespace opfit::ops
