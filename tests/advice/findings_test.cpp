#include "support/assessed.h"

namespace opfit {
namespace {

Target any_cpu() { return spec("unlisted: {runs: alone}"); }

// x is int8 of scale s; w is its dequantized weights, of scale `weight_scale`.
std::string quantized(std::string_view constants, std::string_view nodes,
                      std::string_view weight_scale = "0.5") {
  return fmt::format(
      "(int8[1,2,4,4] x) => (y) <float s = {{0.5}}, int8 z = {{0}}, float ws = {{{}}} {}> {{ {}{}"
      "w = DequantizeLinear(wq, ws, z)  d = DequantizeLinear(x, s, z)\n{} }}",
      weight_scale, constants, ones("wq", "int8", "2,2,1,1"), ones("bq", "int32", "2"), nodes);
}

std::string findings(const std::string& text) { return Assessed(text, any_cpu()).findings(); }

std::string with_output_scale(std::string_view scale) {
  return quantized(fmt::format(", float t = {{{}}}", scale), R"(
    c = Conv(d, w)  q = QuantizeLinear(c, t, z)  e = DequantizeLinear(q, t, z)
    f = Flatten(e)  y = QuantizeLinear(f, t, z))");
}

}  // namespace

TEST_CASE("a missing DequantizeLinear is named once, at its edge") {
  const Assessed model(quantized("", "c = Conv(x, w)  r = Sigmoid(c)  y = Conv(r, w)"), any_cpu());
  CHECK(model.findings() == "quant.missing-dequantize@c");
  CHECK(model.assessment.findings[0].reason.tensor == model.graph.find_value("x"));
  CHECK(model.assessment.nodes[model.graph.node(maker_of(model.graph, "c")).origin->index].site ==
        Site::kBlocked);
}

TEST_CASE("it is named inside a body, and at an output that is declared as float") {
  const Assessed inside(R"((int8[2] x, bool c) => (y) {
    y = If<then_branch = t () => (p) { p = Sigmoid(x) }, else_branch = e () => (q) { q = Cast<to = 1>(x) }>(c) })",
                        any_cpu());
  CHECK(inside.findings() == "quant.missing-dequantize@y");
  CHECK(inside.assessment.findings[0].reason.tensor == inside.graph.find_value("x"));
  CHECK(findings("(int8[2] x) => (float[2] y) { y = Neg(x) }") == "quant.missing-dequantize@y");
}

TEST_CASE("a quantized contrib operator takes one 8-bit type") {
  const auto added = [](std::string_view type) {
    return findings(
        fmt::format("(uint8[2] x, {}[2] v) => (y) <float s = {{1}}, uint8 z = {{0}}> {{"
                    "y = com.microsoft.QLinearAdd(x, s, z, v, s, z, s, z) }}",
                    type));
  };
  CHECK(added("uint8").empty());
  CHECK(added("int8") == "type.mismatch@y");
  CHECK(added("float") == "type.mismatch@y");
}

TEST_CASE("a reader's own scale is checked too") {
  CHECK(findings(quantized(", float t = {0}",
                           "c = Conv(d, w)  q = QuantizeLinear(c, s, z)  e = DequantizeLinear(q, "
                           "t, z)  y = Erf(e)")) == "quant.invalid-scale@y");
}

TEST_CASE("other mismatches are named at their edge too") {
  CHECK(findings("(float[2] x, int64[2] n) => (y) { a = Add(x, n)  y = Sigmoid(a) }") ==
        "type.mismatch@a");
  const Assessed model("(float[2] x, float[3] v) => (y) { a = Add(x, v)  y = Sigmoid(a) }",
                       any_cpu());
  CHECK(model.findings() == "shape.mismatch@a");
  CHECK(model.assessment.findings[0].reason.shortfall.seen ==
        doctest::Contains("'x' is [2], 'v' is [3]"));
}

TEST_CASE("a ConvTranspose's output_shape may name the batch and the channels too") {
  const Assessed model(R"((float[1,1,3,3] x, float[1,1,3,3] w, float[1,1,6,6] v) => (y) {
                         a = ConvTranspose<strides = [2, 2], output_shape = [1, 1, 6, 6]>(x, w)
                         y = Add(a, v) })",
                       any_cpu());
  CHECK(model.findings().find("shape.mismatch") == std::string::npos);
}

TEST_CASE("a collapsed scale is named once, and a merely small one is not") {
  CHECK(findings(with_output_scale("1.19e-07")) == "quant.collapsed-scale@c");
  CHECK(findings(with_output_scale("1e-06")).empty());
}

TEST_CASE("an activation's scale must be positive, but a dead weight channel is no error") {
  CHECK(findings(with_output_scale("0")) == "quant.invalid-scale@c");
  CHECK(findings(with_output_scale("-1")) == "quant.invalid-scale@c");
  CHECK(findings(quantized("", "y = Conv(d, w)", "0")).empty());
  CHECK(findings(quantized("", "y = Conv(d, w)", "1.19e-07")).empty());
  CHECK_FALSE(Assessed(quantized("", "y = Conv(d, w)", "-1"), any_cpu()).assessment.fails());
}

TEST_CASE("an int32 bias has the scale of input times weight") {
  const std::string_view nodes = "b = DequantizeLinear(bq, bs)  y = Conv(d, w, b)";
  CHECK(findings(quantized(", float bs = {0.25}", nodes)).empty());
  CHECK(findings(quantized(", float bs = {0.5}", nodes)) == "quant.bias-scale@y");
}

TEST_CASE(
    "float layers between quantized ones are an island, but a fused activation or a tail is not") {
  const auto between = [](std::string_view middle) {
    return findings(quantized("", fmt::format("c = Conv(d, w)  {}  q = QuantizeLinear(m, s, z)  "
                                              "e = DequantizeLinear(q, s, z)  y = Conv(e, w)",
                                              middle)));
  };
  CHECK(between("a = Erf(c)  m = Abs(a)") == "quant.float-island@a");
  CHECK(between("m = Relu(c)").empty());
  CHECK(between("m = Identity(c)").empty());
  CHECK(findings(quantized("", "c = Conv(d, w)  a = Erf(c)  y = Abs(a)")).empty());
}

TEST_CASE("a FixNeuron whose scale and pos disagree gets a warning") {
  const auto fixed = [](int position) {
    return findings(fmt::format(R"((float[2] x) => (y) <float s = {{0.25}}, int8 z = {{0}}> {{
      a = Abs(x)  y = ai.onnx.contrib.FixNeuron<bit_width = "8", pos = "{}">(a, s, z) }})",
                                position));
  };
  CHECK(fixed(2).empty());
  CHECK(fixed(3) == "quant.position-mismatch@a");
}

}  // namespace opfit
