#include "support/assessed.h"

namespace opfit {
namespace {

// `nodes` may use the 1x1 weights w, and the constants bias and three.
std::string image_model(std::string_view nodes, std::string_view input = "1,4,8,8",
                        std::string_view outputs = "y") {
  return fmt::format("(float[{}] x) => ({}) <float three = {{3}}> {{ {}{}{} }}", input, outputs,
                     ones("w", "float", "4,4,1,1"), ones("bias", "float", "4,1,1"), nodes);
}

}  // namespace

TEST_CASE("a refused layer has all its reasons, each with the value, the limit and the source") {
  const Assessed model("(float[1,4,40,40] x) => (y) {" + ones("w", "float", "4,4,17,17") +
                           "y = Conv<strides = [9,9]>(x, w) }",
                       dpu());
  CHECK(model.reasons("y") == "conv.kernel conv.stride");
  const Reason& reason = model.assessment.reasons(0)[0];
  CHECK(reason.shortfall.seen == "[17, 17]");
  CHECK(reason.shortfall.limit == "at most 16");
  CHECK(reason.rule->citation.source == doctest::Contains("UG1414"));
}

TEST_CASE("a rule on an open size is not shown to hold") {
  const std::string text = image_model("y = Conv(x, w)", "batch,4,8,8");
  CHECK(Assessed(text, dpu()).reasons("y") == "shape.static? shape.batch?");
  CHECK(Assessed(text, dpu(), {.dims = {{"batch", 1}}}).reasons("y").empty());
}

TEST_CASE("a refused activation leaves the rest of its fusion on the target") {
  const Assessed model(
      image_model("c = Conv(x, w)  b = Add(c, bias)  y = LeakyRelu<alpha = 0.2>(b)"), dpu());
  CHECK(model.reasons("b").empty());
  CHECK(model.reasons("y") == "leaky-relu.alpha");
}

TEST_CASE("what was to be fused with a refused layer follows it") {
  const Assessed model(
      image_model("c = Conv(x, w)  b = Add(c, bias)  y = Relu(b)", "2,4,8,8"),
      spec("ops: {Conv: alone, 'Add, Relu': fused}\npatterns: {p: 'Conv -> Add? -> Relu?'}\n"
           "rules: {one: {ops: [Conv], check: batch == 1}}"));
  CHECK(model.reasons("c") == "one");
  CHECK(model.reasons("y") == "op.unfused<");
  CHECK(model.assessment.reasons(model.layer("y"))[0].cause == model.layer("c"));
}

TEST_CASE("an activation cannot be fused with a layer whose result is also read elsewhere") {
  const Assessed model(image_model("c = Conv(x, w)  r = Relu(c)  y = Add(c, r)"), dpu());
  CHECK(model.reasons("r") == "op.unfused");
  CHECK(model.pieces() == "TFT");
}

TEST_CASE("a pattern's refusal holds for all of it") {
  const Assessed model(image_model("c = Conv(x, w)  s = Sigmoid(c)  y = Mul(c, s)"), dpu());
  CHECK(model.reasons("y") == "silu.unsupported");
  CHECK(model.pieces() == "TF");
}

TEST_CASE("neighbour rules settle along a chain") {
  const Assessed model(
      image_model(
          "c = Conv(x, w)  p = GlobalAveragePool(c)  s = Tanh(p)  f = Flatten(s)  y = Flatten(f)"),
      dpu());
  CHECK(model.reasons("f") == "reshape.producer<");
  CHECK(model.reasons("y") == "reshape.producer<");
  CHECK(model.assessment.causes.size() == 1);
  CHECK(model.assessment.causes[0].followers.size() == 2);
}

TEST_CASE("a head leaves the DPU at its reshape, unless it goes to NHWC first") {
  CHECK(Assessed(image_model("c = Conv(x, w)  y = Flatten<axis = 2>(c)"), dpu()).reasons("y") ==
        "layout.reshape");
  CHECK(Assessed(image_model("c = Conv(x, w)  t = Transpose<perm = [0,2,3,1]>(c)  y = Flatten(t)"),
                 dpu())
            .pieces() == "T");
}

TEST_CASE("a layer is refused for a conversion that it holds") {
  const Assessed model(
      "(float[2] x) => (y) <float s = {1}> { a = Abs(x)  y = QuantizeLinear(a, s) }",
      spec("ops: {Abs: alone, QuantizeLinear: {expands_to: [Round]}}\nrefusal: error"));
  CHECK(model.reasons("a") == "op.expansion");
  CHECK(model.assessment.fails());
}

TEST_CASE("a target may have an operator that opfit does not know, if it lists it") {
  const std::string_view text = "(float[2] x) => (y) { y = my.Swizzle(x) }";
  CHECK(Assessed(text, spec("ops: [my.Swizzle]")).pieces() == "T");
  CHECK(Assessed(text, spec("unlisted: {runs: alone}")).reasons("y") == "op.unknown");
}

TEST_CASE("partition rules move segments, or only raise an error") {
  const std::string_view text =
      "(float[2] x) => (y) { a = Abs(x)  b = Erf(a)  c = Abs(b)  y = Abs(c) }";
  CHECK(Assessed(text, spec("ops: [Abs]")).pieces() == "TFT");
  const Assessed moved(text, spec("ops: [Abs]\npartition: {small: {check: len(layers) >= 2}}"));
  CHECK(moved.pieces() == "FT");
  CHECK(moved.reasons("a") == "small");
  const Assessed raised(
      text, spec("ops: [Abs]\npartition: {many: {check: subgraphs <= 2, effect: error}}"));
  CHECK(raised.pieces() == "TFT");
  CHECK(raised.findings() == "many@a");
}

TEST_CASE("memory counts a shared weight once, and activations while they are alive") {
  const Assessed model(
      image_model("a = Conv(x, w)  b = Conv(a, w)  y = Add(x, b)"),
      spec("ops: [Conv, Add]\npartition:\n  weights: {check: weight_bytes < 0, effect: warn}\n"
           "  peak: {check: peak_bytes < 0, effect: warn}"));
  REQUIRE(model.assessment.findings.size() == 2);
  CHECK(model.assessment.findings[0].reason.shortfall.seen == "64");
  CHECK(model.assessment.findings[1].reason.shortfall.seen == "3072");
}

TEST_CASE("a warning is dropped when its layer leaves the target, unless it holds anywhere") {
  const Assessed model("(float[2] x) => (y) { a = Abs(x)  y = Erf(a) }",
                       spec("ops: [Abs]\npartition: {none: {says: never}}\nrules:\n  slow: {ops: "
                            "[Abs], says: slow, effect: warn}\n"
                            "  risky: {ops: [Erf], says: risky, effect: warn, anywhere: true}"));
  CHECK(model.findings() == "risky@y");
}

}  // namespace opfit
