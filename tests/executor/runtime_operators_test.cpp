// Operators that are not ONNX's own. Each runs through inference too, which checks its shape.
#include "executor/models.h"
#include "support/analysed.h"

namespace opfit {
namespace {

Graph graph_making_y(std::string_view nodes, const Tensor& x, std::string_view constants) {
  return parse_model(fmt::format(
      R"(<ir_version: 10, opset_import: ["" : 8, "com.microsoft" : 1, "vai" : 1, "com.amd.quark" : 1]>
         g (float{} x) => (y) <{}> {{ {} }})",
      x.shape(), constants, nodes));
}

Tensor y_of(std::string_view nodes, const Tensor& x, std::string_view constants = "") {
  return outputs_of(graph_making_y(nodes, x, constants), {x})[0];
}

std::string vai_settings(int least, int most, int method) {
  return fmt::format(
      "int32 least = {{{}}}, int32 most = {{{}}}, int8 method = {{{}}}, "
      "float s = {{0.5}}, int8 z = {{0}}, int8 axis = {{0}}, "
      "float[2] ss = {{0.5, 2}}, int8[2] zz = {{0, 1}}",
      least, most, method);
}

constexpr std::string_view kVaiPair = R"(r = Neg(x)
    q = vai.QuantizeLinear(r, least, most, s, z, method, axis)  y = vai.DequantizeLinear(q, s, z, axis))";

}  // namespace

TEST_CASE("the operators that ONNX retired run") {
  const Tensor image = counting({1, 2, 1, 2});
  const auto like_image = [](const std::vector<float>& values) {
    return Near{f32({1, 2, 1, 2}, values)};
  };
  CHECK(y_of("y = ImageScaler<scale = 2.0, bias = [1.0, -1.0]>(x)", image) ==
        like_image({1, 3, 3, 5}));
  CHECK(y_of("y = Affine<alpha = 2.0, beta = 0.5>(x)", image) == like_image({0.5, 2.5, 4.5, 6.5}));
  CHECK(y_of("y = Scale<scale = 3.0>(x)", image) == like_image({0, 3, 6, 9}));
  CHECK(y_of("y = ThresholdedRelu(x)", image) == like_image({0, 0, 2, 3}));
  CHECK(y_of("y = ScaledTanh<alpha = 2.0, beta = 0.5>(x)", f32({1}, {2})) ==
        Near{f32({1}, {1.523188F})});
  CHECK(y_of("y = ParametricSoftplus<alpha = 2.0, beta = 0.5>(x)", f32({1}, {2})) ==
        Near{f32({1}, {2.626523F})});
  CHECK(y_of("y = MeanVarianceNormalization(x)", image) == like_image({-1, 1, -1, 1}));
  CHECK(y_of("y = MeanVarianceNormalization<across_channels = 1, normalize_variance = 0>(x)",
             image) == like_image({-1.5, -0.5, 0.5, 1.5}));
  CHECK(y_of("y = DynamicSlice(x, from, to, axes)", image,
             "int64[1] from = {-1}, int64[1] to = {9}, int64[1] axes = {3}") ==
        f32({1, 2, 1, 1}, {1, 3}));
}

TEST_CASE("Crop's border is left, top, right and bottom") {
  const Tensor image = counting({1, 1, 3, 4});
  CHECK(y_of("y = Crop<border = [1, 2, 1, 0]>(x)", image) == f32({1, 1, 1, 2}, {9, 10}));
  CHECK(y_of("y = Crop<border = [3, 0, 0, 0], scale = [2, 1]>(x)", image) ==
        f32({1, 1, 2, 1}, {3, 7}));
  CHECK(failure_of([&] { y_of("y = Crop<border = [3, 0, 2, 0]>(x)", image); }) ==
        doctest::Contains("do not fit"));
}

TEST_CASE("onnxruntime's forerunners of standard operators run") {
  const Tensor x = f32({2, 2}, {1, 2, 3, 4});
  CHECK(y_of("y = com.microsoft.Trilu<upper = 0>(x)", x) == f32({2, 2}, {1, 0, 3, 4}));
  CHECK(y_of("y = com.microsoft.GatherND(x, at)", x, "int32[1,2] at = {1, 0}") == f32({1}, {3}));
  CHECK(y_of("y = com.microsoft.ExpandDims(x, at)", x, "int32 at = {-1}") == x.reshaped({2, 2, 1}));
  CHECK(y_of("y = com.microsoft.Pad(x, by)", x, "int64[4] by = {0, 1, -1, 0}") ==
        f32({1, 3}, {0, 1, 2}));
  CHECK(y_of("y = com.microsoft.TransposeMatMul<transA = 1>(x, x)", x) ==
        f32({2, 2}, {10, 14, 14, 20}));
  CHECK(y_of("y = com.microsoft.SkipSimplifiedLayerNormalization(x, x, g)", f32({1, 2}, {1, -7}),
             "float[2] g = {5, 5}") == Near{f32({1, 2}, {1, -7})});
}

TEST_CASE("below opset 19, a mean that counts padding counts what overhangs it too") {
  const auto means = [](int opset) {
    const Graph graph = parse_model(model_text(R"((float[1,1,3] x) => (y) {
      y = AveragePool<kernel_shape = [2], strides = [2], ceil_mode = 1, count_include_pad = 1>(x) })",
                                               opset));
    const Tensor y = outputs_of(graph, {counting({1, 1, 3})})[0];
    CHECK(y == node_by_node(graph, {counting({1, 1, 3})}));
    return y;
  };
  CHECK(means(18) == f32({1, 1, 2}, {0.5, 1}));
  CHECK(means(19) == f32({1, 1, 2}, {0.5, 2}));
}

TEST_CASE("FusedGemm's activation has parameters of its own") {
  CHECK(
      y_of(R"(y = com.microsoft.FusedGemm<alpha = -1.0, activation = "Selu", activation_alpha = 2.0,
                                            activation_gamma = 3.0>(x, w))",
           f32({2, 1}, {-1, 100}), "float[1,1] w = {1}") == Near{f32({2, 1}, {3, -6})});
}

TEST_CASE("CDist gives the distance between each two rows") {
  const Tensor x = f32({2, 2}, {0, 0, 3, 4});
  constexpr std::string_view kPoints = "float[3,2] p = {3, 4, 0, 4, -3, -4}";
  CHECK(y_of("y = com.microsoft.CDist(x, p)", x, kPoints) == f32({2, 3}, {25, 16, 25, 0, 9, 100}));
  CHECK(y_of(R"(y = com.microsoft.CDist<metric = "euclidean">(x, p))", x, kPoints) ==
        f32({2, 3}, {5, 4, 5, 0, 3, 10}));
}

TEST_CASE("AMD's quantizers take their range, rounding and axis as inputs") {
  const Tensor x = f32({4}, {-0.8F, 0.6F, -100, 100});
  CHECK(y_of(kVaiPair, x, vai_settings(-128, 127, 2)) == f32({4}, {1, -0.5, 63.5, -64}));
  CHECK(y_of(kVaiPair, x, vai_settings(-128, 127, 4)) == f32({4}, {0.5, -1, 63.5, -64}));
  CHECK(y_of(kVaiPair, x, vai_settings(-8, 7, 7)) == f32({4}, {1, -0.5, 3.5, -4}));
  CHECK(y_of(kVaiPair, x, vai_settings(-32768, 32767, 2)) == f32({4}, {1, -0.5, 100, -100}));
  CHECK(y_of("y = vai.QuantizeLinear(x, least, most, ss, zz, method, axis)", f32({2, 1}, {4, 4}),
             vai_settings(-128, 127, 2)) == i8({2, 1}, {8, 3}));
}

TEST_CASE("AMD's quantizer is the number format of the layer before it") {
  const Analysed model(graph_making_y(kVaiPair, counting({4}), vai_settings(-128, 127, 2)), {});
  const Layer& layer = model.layers[model.layer("q")];
  CHECK(layer.op == "Neg");
  CHECK(layer.outputs[0].quantization->type == DType::kInt8);
  CHECK(layer.outputs[0].quantization->scale == model.graph.find_value("s"));
  CHECK(layer.outputs[0].quantization->axis == 0);
}

TEST_CASE("Quark's quantizers also store half floats") {
  CHECK(y_of(R"(q = com.amd.quark.ExtendedQuantizeLinear(x, s, z)
                y = com.amd.quark.ExtendedDequantizeLinear(q, s, z))",
             f32({2}, {0.25, 4099}), "float s = {2}, float16 z = {0}") == f32({2}, {0.25, 4100}));
}

}  // namespace opfit
