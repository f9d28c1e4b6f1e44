#include "core/analysis/macs.h"
#include "core/analysis/reach.h"
#include "support/analysed.h"

namespace opfit {
namespace {

std::string quantized(std::string_view inputs, std::string_view outputs, std::string_view nodes) {
  return fmt::format("({}) => ({}) <float s = {{0.5}}, int8 z = {{0}}> {{ {}{}{} }}", inputs,
                     outputs, ones("w", "int8", "4,3,1,1"), ones("f", "float", "4,3,1,1"), nodes);
}

}  // namespace

TEST_CASE("four spellings of a convolution are one Conv layer") {
  const std::string_view bytes = "int8[1,3,8,8] x";
  const Analysed plain(quantized("float[1,3,8,8] x", "y", "y = Conv(x, f)"));
  const Analysed qdq(quantized(bytes, "y", R"(
    a = DequantizeLinear(x, s, z)  b = DequantizeLinear(w, s, z)  c = Conv(a, b)  y = QuantizeLinear(c, s, z))"));
  const Analysed qoperator(quantized(bytes, "y", "y = QLinearConv(x, s, z, w, s, z, s, z)"));
  const Analysed fixed(quantized("float[1,3,8,8] x", "y", R"(
    b = ai.onnx.contrib.FixNeuron<bit_width = "8", pos = "1">(f, s, z)  c = Conv(x, b)
    y = ai.onnx.contrib.FixNeuron<bit_width = "8", pos = "1">(c, s, z))"));
  for (const Analysed* model : {&plain, &qdq, &qoperator, &fixed}) {
    REQUIRE(model->layers.size() == 1);
    const Layer& layer = model->layers[0];
    CHECK(layer.op == "Conv");
    CHECK(layer.inputs[0].value == model->graph.find_value("x"));
    CHECK(layer.outputs[0].value == model->graph.find_value("y"));
    CHECK(layer.inputs[1].quantization.has_value() == (model != &plain));
    CHECK(layer.outputs[0].quantization.has_value() == (model != &plain));
    CHECK(count_macs(model->layers, 0) == 4 * 3 * 8 * 8);
  }
}

TEST_CASE("a sole reader reads a value once, and dead nodes do not count") {
  const Analysed model("(float[2] x) => (y) { a = Abs(x)  unread = Neg(x)  y = Add(a, a) }");
  const auto value = [&](std::string_view name) { return model.graph.find_value(name); };
  CHECK(model.analysis.sole_reader(value("x")) == model.graph.value(value("a")).producer);
  CHECK(model.analysis.sole_reader(value("a")) == kAbsent);
  CHECK(model.analysis.is_needed(value("y")));
  CHECK_FALSE(model.analysis.is_needed(value("unread")));
}

TEST_CASE("a shared DequantizeLinear is in each reader, so that the integers are what they read") {
  const Analysed model(
      quantized("int8[2] x", "a, b", "d = DequantizeLinear(x, s, z)  a = Abs(d)  b = Neg(d)"));
  REQUIRE(model.layers.size() == 2);
  for (const Layer& layer : model.layers) {
    CHECK(layer.nodes.front() == maker_of(model.graph, "d"));
    CHECK(layer.reads == std::vector{model.graph.find_value("x")});
  }
}

TEST_CASE("a QuantizeLinear joins its producer only if nothing else needs the floats") {
  const Analysed model(quantized("float[2] x", "a, q", "a = Abs(x)  q = QuantizeLinear(a, s, z)"));
  CHECK(model.layers.size() == 2);
}

TEST_CASE("a format is implied back across a transpose, but not across arithmetic") {
  const Analysed model(
      quantized("float[2,3] x", "y",
                "a = Abs(x)  n = Neg(a)  t = Transpose(n)  y = QuantizeLinear(t, s, z)"));
  CHECK(model.layers[model.layer("n")].outputs[0].quantization);
  CHECK_FALSE(model.layers[model.layer("n")].outputs[0].converted);
  CHECK_FALSE(model.layers[model.layer("a")].outputs[0].quantization);
}

TEST_CASE("an operator of another domain is not the standard one of that name") {
  CHECK(Analysed("(float[2] x) => (y) { y = my.Relu(x) }").layers[0].op == "my.Relu");
}

TEST_CASE("feature maps end at a transpose") {
  const Analysed model(quantized("float[1,8,8,3] x", "y", R"(
    a = Abs(x)  b = Transpose<perm = [0,3,1,2]>(a)  c = Neg(b)  d = Conv(c, f)  y = Transpose<perm = [0,2,3,1]>(d))"));
  std::string maps;
  for (const char* name : {"x", "a", "b", "c", "d", "y"}) {
    if (model.layers.is_feature_map(model.graph.find_value(name))) maps += name;
  }
  CHECK(maps == "bcd");
}

TEST_CASE("compute is counted for each kind of product, and is unknown where a size is") {
  const Analysed model(
      R"((float[2,6,5] a, float[2,5,7] b, float[n,5] open, float[1,4,3,3] m) => (p, e, u, t) {)" +
      ones("k", "float", "4,2,2,2") + R"(
    p = MatMul(a, b)  e = Einsum<equation = "bij,bjk->bik">(a, b)  u = MatMul(open, b)
    t = ConvTranspose<strides = [2,2]>(m, k) })");
  CHECK(count_macs(model.layers, model.layer("p")) == 2 * 6 * 5 * 7);
  CHECK(count_macs(model.layers, model.layer("e")) == 2 * 6 * 5 * 7);
  CHECK(count_macs(model.layers, model.layer("t")) == 4 * 3 * 3 * 2 * 2 * 2);
  CHECK_FALSE(count_macs(model.layers, model.layer("u")));
}

TEST_CASE("a decoder's reach follows from its constants, and only it is the tail") {
  const Analysed model(
      R"((float[1,3,1,2] x) => (y) <float[2] grid = {0, 79}, float stride = {8}> {)" +
      ones("f", "float", "4,3,1,1") +
      "scaled = Mul(x, stride)  c = Conv(scaled, f)  g = Sigmoid(c)  cell = Add(g, grid)  y = "
      "Mul(cell, stride) }");
  const std::vector<double> reach = find_reach(model.layers);
  CHECK(reach[model.graph.find_value("y")] == 640);
  CHECK(reach[model.graph.find_value("scaled")] == 0);
  CHECK(find_tail(model.layers) == std::vector{false, false, true, true, true});
}

}  // namespace opfit
