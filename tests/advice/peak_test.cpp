#include "support/assessed.h"

namespace opfit {
namespace {

// As "bytes@tensor".
std::string peak_of(std::string_view text, std::string_view patterns = "") {
  const Assessed model(text, spec(fmt::format("quantizes_to: int8\nunlisted: {{runs: alone}}\n"
                                              "partition: {{peak: {{check: peak_bytes < 0, "
                                              "effect: warn}}}}\n{}",
                                              patterns)));
  REQUIRE(model.assessment.findings.size() == 1);
  return model.assessment.findings[0].reason.shortfall.seen +
         model.findings().substr(std::string_view("peak").size());
}

// The products give 4, 100 and 2 elements.
std::string widening(std::string_view middle) {
  return fmt::format(
      "(float[1,1] x) => (y) {{ {}{}{} a = MatMul(x, u)  wide = MatMul(a, v)  {}  "
      "y = MatMul(m, w) }}",
      ones("u", "float", "1,4"), ones("v", "float", "4,100"), ones("w", "float", "100,2"), middle);
}

}  // namespace

TEST_CASE("the peak leaves out what stays inside a fusion, and is reported where it falls") {
  CHECK(peak_of(widening("m = Relu(wide)")) == "200@m");
  CHECK(peak_of(widening("m = Relu(wide)"), "patterns: {p: MatMul -> Relu}") == "104@wide");
  CHECK(peak_of(widening("s = Sigmoid(wide)  m = Mul(wide, s)"),
                "patterns: {p: 'Mul(MatMul, Sigmoid(MatMul))'}") == "104@wide");
}

TEST_CASE("a fusion needs all its inputs and its result at once") {
  CHECK(peak_of("(float[10] x, float[10] v) => (y) { a = Abs(x)  y = Add(a, v) }",
                "patterns: {p: Abs -> Add}") == "30@a");
}

TEST_CASE("the floats of a quantized group are not stored") {
  const std::string group = fmt::format(
      "(int8[1,4] x) => (y) <float s = {{1}}, int8 z = {{0}}> {{ {} w = DequantizeLinear(k, s, z)  "
      "d = DequantizeLinear(x, s, z)  c = MatMul(d, w)  r = Relu(c)  y = QuantizeLinear(r, s, z) "
      "}}",
      ones("k", "int8", "4,100"));
  CHECK(peak_of(group, "patterns: {p: MatMul -> Relu}") == "104@c");
  CHECK(peak_of(group) == "200@r");
}

TEST_CASE("a result that nothing reads is not kept") {
  CHECK(
      peak_of("(float[10] x) => (y) { a, unread = Split(x)  y = Concat<axis = 0>(a, a, a, a) }") ==
      "25@y");
}

TEST_CASE("a peak that leaves out a tensor of unknown size can break a limit, but meets none") {
  const auto held_to = [](std::string_view rule, const InputSizes& sizes = {}) {
    return Assessed("(float[100] x, float[n] v) => (a, b) { a = Abs(x)  b = Neg(v) }",
                    spec(fmt::format("quantizes_to: int8\nunlisted: {{runs: alone}}\n"
                                     "partition: {{peak: {{{}}}}}",
                                     rule)),
                    sizes);
  };
  CHECK(held_to("check: peak_bytes <= 1000").reasons("b") == "peak?");
  CHECK(held_to("check: peak_bytes <= 1000", {.dims = {{"n", 4}}}).reasons("b").empty());
  CHECK(held_to("check: peak_bytes >= 1000").reasons("b") == "peak?");
  CHECK(held_to("check: weight_bytes <= 1000").reasons("b").empty());

  const Assessed unsure = held_to("check: peak_bytes <= 1000, effect: error");
  CHECK(unsure.findings() == "peak@b");
  CHECK(!unsure.assessment.fails());
  const Assessed broken = held_to("check: peak_bytes <= 150, effect: error");
  REQUIRE(broken.assessment.fails());
  CHECK(broken.assessment.findings[0].reason.shortfall.seen == "at least 200");
}

}  // namespace opfit
