#include "ops/one_node.h"

namespace opfit {
namespace {

TEST_CASE("operands broadcast against each other") {
  CHECK(result("Sub", {f32({2, 1}, {10, 20}), f32({3}, {1, 2, 3})}) ==
        f32({2, 3}, {9, 8, 7, 19, 18, 17}));
  CHECK(result("Add", {f32({0, 1}, {}), f32({3}, {1, 2, 3})}) == f32({0, 3}, {}));
  CHECK(result("Where", {bools({2, 1}, {true, false}), ints({1, 2}), ints({9})}) ==
        i64({2, 2}, {1, 2, 9, 9}));
  CHECK(refusal("Add", {counting({2}), counting({3})}) ==
        "the shapes [2] and [3] do not broadcast");
  CHECK(refusal("Add", {i32({}, {1}), i64({}, {1})}) ==
        "the operands are int32 and int64, but must have one type");
}

TEST_CASE("integers wrap, truncate, and keep all 64 bits") {
  constexpr std::int64_t kOdd = (std::int64_t{1} << 60) + 1;
  CHECK(result("Add", {u8({}, {200}), u8({}, {100})}) == u8({}, {44}));
  CHECK(result("Div", {ints({-7, 7}), ints({2})}) == ints({-3, 3}));
  CHECK(result("Abs", {ints({-kOdd, 3})}) == ints({kOdd, 3}));
  CHECK(result("Equal", {ints({kOdd}), ints({kOdd - 1})}) == bools({1}, {false}));
  CHECK(result("Pow", {ints({3, 2, -1}), ints({39, -1, -3})}) ==
        ints({4052555153018976267, 0, -1}));
}

TEST_CASE("a quotient that does not exist is refused") {
  CHECK(refusal("Div", {ints({1}), ints({0})}) == "an integer is divided by zero");
  CHECK(refusal("Mod", {ints({1}), ints({0})}) == "an integer is divided by zero");
  CHECK(refusal("Div", {ints({INT64_MIN}), ints({-1})}) == "-9223372036854775808 / -1 overflows");
}

TEST_CASE("Mod takes the divisor's sign, and the dividend's under fmod") {
  CHECK(result("Mod", {ints({-7, 7, -6}), ints({3, -3, 3})}) == ints({2, -2, 0}));
  CHECK(result("Mod<fmod = 1>", {ints({-7, 7}), ints({3, -3})}) == ints({-1, 1}));
}

TEST_CASE("half floats are computed in float and rounded once") {
  const auto half = [](float value) { return ops::cast(real(value), DType::kFloat16); };
  CHECK(result("Add", {half(2048), half(1)}) == half(2048));
  CHECK(result("Sum", {half(2048), half(1), half(1)}) == half(2050));
}

TEST_CASE("Max and Relu pass a NaN on") {
  CHECK(result("Max", {f32({2}, {NAN, 1}), f32({2}, {1, NAN})}) == f32({2}, {NAN, NAN}));
  CHECK(result("Relu", {f32({3}, {NAN, -1, 2})}) == f32({3}, {NAN, 0, 2}));
}

TEST_CASE("Clip takes its bounds from attributes or from inputs") {
  const Tensor x = f32({3}, {-2, 3, 9});
  CHECK(result("Clip<min = 0.0, max = 6.0>", {x}, 7) == f32({3}, {0, 3, 6}));
  CHECK(result("Clip", {x, none(), real(6)}) == f32({3}, {-2, 3, 6}));
}

TEST_CASE("unary functions read their attributes and survive large arguments") {
  CHECK(result("Round", {f32({4}, {0.5, 1.5, 2.5, -2.5})}) == f32({4}, {0, 2, 2, -2}));
  CHECK(result("LeakyRelu<alpha = 0.25>", {f32({2}, {-4, 4})}) == f32({2}, {-1, 4}));
  CHECK(result("HardSigmoid", {f32({3}, {-9, 1, 9})}) == Near{f32({3}, {0, 0.7, 1})});
  CHECK(result("Softplus", {f32({2}, {1000, -1000})}) == f32({2}, {1000, 0}));
  CHECK(result("Gelu", {real(1)}) == Near{real(0.841345)});
  CHECK(result(R"(Gelu<approximate = "tanh">)", {real(1)}) == Near{real(0.841192)});
  CHECK(refusal("Sqrt", {ints({4})}) == "an operand is int64, not a float");
}

TEST_CASE("Cast truncates floats and wraps integers") {
  CHECK(result("Cast<to = 6>", {f32({3}, {-1.9, 1.9, NAN})}) == i32({3}, {-1, 1, 0}));
  CHECK(result("Cast<to = 3>", {ints({200})}) == i8({1}, {-56}));
  CHECK(result("Cast<to = 9>", {f32({2}, {0, 0.5})}) == bools({2}, {false, true}));
  CHECK(result("Cast<to = 22>", {ints({9, -1})}).to_integers() == Shape{-7, -1});
  CHECK(refusal("Cast<to = 8>", {real(1)}) == "opfit cannot compute with string tensors");
}

TEST_CASE("Dropout passes its input on, unless it trains") {
  CHECK(results("Dropout", {real(3)}, 2)[1] == bools({}, {true}));
  CHECK(results("Dropout", {real(3)}, 2, 7)[1] == real(1));
  CHECK(refusal("Dropout", {real(3), real(0.5), bools({}, {true})}) ==
        "opfit does not run Dropout in training mode");
}

}  // namespace
}  // namespace opfit
