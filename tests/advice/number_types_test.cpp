#include "core/base/error.h"
#include "support/assessed.h"

namespace opfit {
namespace {

Target int8_chip(std::string_view more = "") {
  return spec(
      fmt::format("quantizes_to: int8\n"
                  "ops: [Conv, Add, Relu, Gather, MaxPool, QuantizeLinear, DequantizeLinear]\n{}",
                  more));
}

// `nodes` reads d, which is int8, and w, int8 weights. `other` is the zero point of `type`.
Assessed on_chip(std::string_view nodes, std::string_view type = "int8",
                 std::string_view more = "") {
  return {
      fmt::format("(int8[1,2,4,4] x) => (y) <float s = {{0.5}}, int8 z = {{0}}, {} other = "
                  "{{0}}> {{ {}{}{}w = DequantizeLinear(wq, s, z)  d = DequantizeLinear(x, s, z)"
                  "\n{} }}",
                  type, ones("wq", "int8", "2,2,1,1"), ones("real", "float", "2,2,1,1"),
                  ones("bq", "int32", "2"), nodes),
      int8_chip(more)};
}

constexpr std::string_view kWideSum = R"(
  c = Conv(d, w)  q = com.microsoft.QuantizeLinear(c, s, other)
  e = com.microsoft.DequantizeLinear(q, s, other)  a = Add(e, e)  y = QuantizeLinear(a, s, z))";
constexpr std::string_view kFloatMiddle = R"(
  c = Conv(d, real)  a = Add(c, c)  y = QuantizeLinear(a, s, z))";

}  // namespace

TEST_CASE("a chip that names only int8 takes no other integers") {
  for (const std::string_view type : {"int16", "uint16", "uint8"}) {
    CAPTURE(type);
    const Assessed model = on_chip(kWideSum, type);
    CHECK(model.reasons("c") == "numbers.unstated-type");
    CHECK(model.reasons("a") == "numbers.unstated-type");
    CHECK(model.assessment.reasons(model.layer("a"))[0].shortfall.seen == type);
  }
  CHECK(on_chip(kWideSum).pieces() == "T");
  CHECK(Assessed("(int16[4] x) => (y) { y = Add(x, x) }", int8_chip()).reasons("y") ==
        "numbers.unstated-type");
}

TEST_CASE("it takes an int32 bias, indices, and a float model") {
  CHECK(on_chip("b = DequantizeLinear(bq, s)  c = Conv(d, w, b)  y = QuantizeLinear(c, s, z)")
            .pieces() == "T");
  CHECK(
      Assessed("(float[4] x, int64[2] at) => (y) { g = Gather(x, at)  y = Add(g, g) }", int8_chip())
          .pieces() == "T");
}

TEST_CASE("it takes no layer that a quantized model leaves in float") {
  const Assessed model = on_chip(kFloatMiddle);
  CHECK(model.reasons("c") == "numbers.unstated-float");
  CHECK(model.reasons("a") == "numbers.unstated-float");
  CHECK(on_chip("a = Add(d, s)  y = QuantizeLinear(a, s, z)").reasons("a") ==
        "numbers.unstated-float");
}

TEST_CASE("the floats inside a group or a fusion are no float layer") {
  CHECK(on_chip("c = Conv(d, w)  r = Relu(c)  y = QuantizeLinear(r, s, z)").pieces() == "T");
  constexpr std::string_view kBiased = "c = Conv(d, w)  a = Add(c, s)  y = QuantizeLinear(a, s, z)";
  constexpr std::string_view kPattern = "patterns: {biased: Conv -> Add}\n";
  CHECK(on_chip(kBiased, "int8", kPattern).pieces() == "T");
  const Assessed broken =
      on_chip(kBiased, "int8", std::string(kPattern) + "rules: {no: {ops: [Conv], says: No}}");
  CHECK(broken.reasons("a") == "numbers.unstated-float<");
}

// AMD's quantizer leaves out the quantizer before each of these.
TEST_CASE("every activation closes a quantized layer, but a PRelu's slopes must be quantized") {
  const auto closed_by = [](std::string_view activation) {
    return Assessed(
        fmt::format(R"((int8[1,2,4,4] x) => (y) <float s = {{0.5}}, int8 z = {{0}}> {{ {}
          w = DequantizeLinear(wq, s, z)  d = DequantizeLinear(x, s, z)  slope = DequantizeLinear(z, s)
          c = Conv(d, w)  r = {}  q = QuantizeLinear(r, s, z)  e = DequantizeLinear(q, s, z)
          f = Conv(e, w)  y = QuantizeLinear(f, s, z) }})",
                    ones("wq", "int8", "2,2,1,1"), activation),
        spec(
            "quantizes_to: int8\nops: [Conv, LeakyRelu, PRelu, QuantizeLinear, DequantizeLinear]"));
  };
  for (const std::string_view activation : {"LeakyRelu(c)", "PRelu(c, slope)"}) {
    CAPTURE(activation);
    CHECK(closed_by(activation).pieces() == "T");
    CHECK(closed_by(activation).findings().empty());
  }
  CHECK(closed_by("PRelu(c, s)").reasons("r") == "numbers.unstated-float");
}

TEST_CASE("a spec can say what else its chip computes in") {
  CHECK(on_chip(kWideSum, "int16", "computes_in: [int16]").pieces() == "T");
  CHECK(on_chip(kWideSum, "uint8", "computes_in: [int16]").pieces() == "F");
  CHECK(on_chip(kWideSum, "uint8", "computes_in: off").pieces() == "T");
  CHECK(on_chip(kFloatMiddle, "int8", "computes_in: [float32]").pieces() == "T");
  CHECK(on_chip(kFloatMiddle, "int8", "casts_to: float16").pieces() == "T");
  CHECK_THROWS_AS(int8_chip("computes_in: [int17]"), Error);
  CHECK_THROWS_AS(spec("ops: [Add]\ncomputes_in: [int8]"), Error);
}

TEST_CASE("a spec's own rule on types stands, and is not repeated") {
  constexpr std::string_view kRule = "rules: {own: {check: \"input.type in ['int8', 'int16']\"}}";
  CHECK(on_chip(kWideSum, "int16", kRule).pieces() == "T");
  CHECK(on_chip(kWideSum, "uint8", kRule).reasons("a") == "own");
}

}  // namespace opfit
