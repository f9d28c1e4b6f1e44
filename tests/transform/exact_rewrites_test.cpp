#include "support/fixed.h"

namespace opfit {
namespace {

constexpr std::string_view kNumbers =
    "float zero = {0}, float one = {1}, float two = {2}, float three = {3}, float six = {6}, float "
    "sixth = {0.16666667}, float small = {0.1}";

// A chip of one's own, with no figures.
Target chip_with(std::string_view ops, std::string_view rules = "") {
  return spec(fmt::format("ops: [Conv, {}]\nrules: {{{}}}", ops, rules));
}

}  // namespace

TEST_CASE("each spelling of HardSwish becomes the operator, or two where the opset lacks it") {
  for (const char* rest : {"m = Mul(a, g)  z = Div(m, six)", "d = Div(g, six)  z = Mul(d, a)",
                           "d = Mul(sixth, a)  z = Mul(d, g)"}) {
    const std::string text =
        between_convs(fmt::format("s = Add(three, a)  g = Clip(s, zero, six)  {}", rest), kNumbers);
    const Fixed model(text, dpu());
    model.check("spelled-activation");
    CHECK(model.count("HardSwish") == 1);
    const Fixed older(text, dpu(), request_for(false), 12);
    older.check("spelled-activation");
    CHECK(older.count("HardSigmoid") == 1);
    CHECK(opset_of(older.result.after->graph) == 12);
  }
}

TEST_CASE("other spelled-out activations become their operators") {
  for (const auto& [nodes, op] :
       {std::pair{"z = Max(zero, a)", "Relu"},
        {"r = Relu(a)  z = Min(r, six)", "Clip"},
        {"m = Mul(a, small)  z = Max(m, a)", "LeakyRelu"},
        {"m = Mul(a, small)  c = Greater(a, zero)  z = Where(c, a, m)", "LeakyRelu"},
        {"m = Mul(a, small)  s = Add(m, sixth)  z = Clip(s, zero, one)", "HardSigmoid"}}) {
    INFO(std::string(nodes));
    Fixed(between_convs(nodes, kNumbers), chip_with(op)).check("spelled-activation");
  }
}

TEST_CASE("a spelled-out norm or Gelu becomes its operator, in a newer opset if need be") {
  const auto norm = [](std::string_view axes) {
    return fmt::format(
        "m = ReduceMean<axes = [{0}]>(a)  c = Sub(a, m)  p = Pow(c, two)  v = ReduceMean<axes = "
        "[{0}]>(p)  "
        "e = Add(v, small)  s = Sqrt(e)  n = Div(c, s)  g = Mul(n, gain)  z = Add(shift, g)",
        axes);
  };
  const auto constants = [](const Shape& shape) {
    return fmt::format("{}, {}, {}", kNumbers, weights("gain", shape), weights("shift", shape));
  };
  const Fixed layer(between_convs(norm("-1"), constants({12})), chip_with("LayerNormalization"),
                    request_for(false), 12);
  layer.check("spelled-norm");
  CHECK(opset_of(layer.result.after->graph) == 17);
  Fixed(between_convs(norm("2, 3"), constants({4, 1, 1})), chip_with("InstanceNormalization"))
      .check("spelled-norm");
  CHECK(Fixed(between_convs(norm("1"), constants({4, 1, 1})), chip_with("LayerNormalization"))
            .changes()
            .empty());
  Fixed(between_convs("e = Exp(a)  s = ReduceSum(e, axis)  z = Div(e, s)", "int64[1] axis = {3}"),
        chip_with("Softmax"))
      .check("spelled-norm");
  Fixed(between_convs(
            "d = Div(a, root)  e = Erf(d)  p = Add(e, one)  m = Mul(a, p)  z = Mul(m, half)",
            "float root = {1.4142135}, float one = {1}, float half = {0.5}"),
        chip_with("Gelu"))
      .check("spelled-activation");
}

TEST_CASE(
    "a newer opset is used only for an operator that the target takes, and changes nothing else") {
  const auto gelu_after = [](std::string_view first) {
    return between_convs(fmt::format("u = {}  d = Div(u, root)  e = Erf(d)  p = Add(e, one)  m = "
                                     "Mul(u, p)  z = Mul(m, half)",
                                     first),
                         "float root = {1.4142135}, float one = {1}, float half = {0.5}, float[4] "
                         "twice = {1, 1, 2, 2}");
  };
  const std::string resized = gelu_after(R"(Resize<mode = "linear">(a, twice))");
  Fixed(resized, chip_with("Gelu, Resize"), request_for(false), 10).check("spelled-activation");
  CHECK(opset_of(Fixed(resized, dpu(), request_for(false), 10).result.after->graph) == 10);
  CHECK(
      Fixed(gelu_after("Hardmax<axis = 1>(a)"), chip_with("Gelu, Hardmax"), request_for(false), 11)
          .sqnr_db() > 90);
}

TEST_CASE("arithmetic with constants takes whichever form the target has") {
  const std::string text =
      between_convs("r = Relu(a)  c = Sub(mean, r)  z = Div(c, three)",
                    fmt::format("{}, {}", kNumbers, weights("mean", {4, 1, 1})));
  for (const auto& [ops, made] :
       {std::pair{"Relu, BatchNormalization", "BatchNormalization"}, {"Relu, Mul, Add", "Mul"}}) {
    const Fixed model(text, chip_with(ops));
    model.check("constant-arithmetic");
    CHECK(model.count(made) == 1);
  }
  const Fixed as_conv(text, chip_with("Relu"));
  as_conv.check("constant-arithmetic");
  CHECK(as_conv.count("Conv") == 3);
  const Fixed folded(between_convs("c = Sub(a, one)  z = Div(c, three)", kNumbers), dpu());
  folded.check("constant-arithmetic");
  CHECK(folded.result.after->layers.size() == 2);
  Fixed(between_convs("z = Sub(a, grid)", weights("grid", {12, 12})), chip_with("Add"))
      .check("constant-arithmetic");
  Fixed(between_convs("d = Sub(a, x)  z = Sum(d, a, x)"), dpu()).check("simpler-operator");
}

TEST_CASE("a slope that the target lacks is built from what it has") {
  Fixed(between_convs("z = PRelu(a, slopes)", weights("slopes", {4, 1, 1})), dpu()).check("prelu");
  Fixed(between_convs("z = LeakyRelu<alpha = 0.2>(a)"), dpu()).check("prelu");
  CHECK(Fixed(between_convs("z = PRelu(a, small)", kNumbers), chip_with("LeakyRelu"))
            .count("LeakyRelu") == 1);
  Fixed(between_convs("z = HardSigmoid(a)"), dpu()).check("hard-sigmoid-slope");
  Fixed(between_convs("z = Clip(a, zero, one)", kNumbers), dpu()).check("hard-sigmoid-slope");
  for (const char* nodes :
       {"r = Relu(a)  n = Min(a, zero)  m = Mul(slopes, n)  z = Add(r, m)",
        "c = Less(a, zero)  m = Mul(a, slopes)  z = Where(c, m, a)",
        "r = Relu(a)  n = Neg(a)  s = Relu(n)  m = Mul(s, slopes)  z = Sub(r, m)"})
    Fixed(between_convs(nodes, "float zero = {0}, " + weights("slopes", {4, 1, 1})), dpu())
        .check("spelled-activation");
}

TEST_CASE("an activation moves before a Concat, or else gets a layer to fuse with") {
  const std::string constants =
      fmt::format("{}, {}", weights("w", {2, 4, 1, 1}), weights("bias", {6, 1, 1}));
  FixRequest request = request_for(false);
  std::erase_if(request.allowed, [](const auto* one) { return one->id == "constant-arithmetic"; });
  Fixed(between_convs("b = Conv(x, w)  c = Concat<axis = 1>(a, b)  s = Add(c, bias)  z = Relu(s)",
                      constants, 6),
        dpu(), request)
      .check("concat-activation");
  Fixed(between_convs("c = Concat<axis = 1>(a, x)  z = LeakyRelu<alpha = 0.1015625>(c)", "", 8),
        dpu())
      .check("lone-activation");
}

TEST_CASE("convolutions are split by groups, by outputs and by inputs, with what follows them") {
  const Target chip = chip_with("Slice, Concat, Add, Relu, ConvTranspose",
                                "dense: {ops: [Conv, ConvTranspose], check: group == 1}, wide: "
                                "{ops: [Conv], check: in_channels <= 4 and out_channels <= 4}");
  const std::string bias = weights("b", {10});
  Fixed(between_convs("c = Conv<group = 2, pads = [1, 1, 1, 1]>(a, w, b)  z = Relu(c)",
                      weights("w", {10, 2, 3, 3}) + ", " + bias, 10),
        chip)
      .check("conv-groups conv-channels");
  Fixed(between_convs("z = ConvTranspose<group = 2>(a, w)", weights("w", {4, 2, 2, 2})), chip)
      .check("conv-groups");
  Fixed(between_convs("c = Conv(a, w, b)  z = Conv(c, v, b)",
                      fmt::format("{}, {}, {}", weights("w", {10, 4, 1, 1}),
                                  weights("v", {10, 10, 1, 1}), bias),
                      10),
        chip)
      .check("conv-channels");
  Fixed(fmt::format("(float[3,9] x) => (y) <{}, {}> {{ y = Gemm<transB = 1>(x, w, b) }}",
                    weights("w", {10, 9}), bias),
        chip_with("Gemm, Slice, Concat, Add",
                  "wide: {ops: [Gemm], check: in_channels <= 4 and out_channels <= 4}"))
      .check("conv-channels");
}

TEST_CASE("many small groups become few dense convolutions, of at most four times the weights") {
  const Fixed model(
      between_convs("c = Conv(a, w)  z = Conv<group = 16, pads = [1, 1, 1, 1]>(c, v)",
                    weights("w", {32, 4, 1, 1}) + ", " + weights("v", {32, 2, 3, 3}), 32),
      dpu());
  model.check("conv-groups");
  CHECK(model.count("Conv") == 3 + 4);
}

TEST_CASE("a fused operator is spelled out where the target gains by its parts") {
  const auto fused = [](std::string_view activation) {
    return between_convs(
        fmt::format("z = com.microsoft.FusedConv<activation = \"{}\">(a, w)", activation),
        weights("w", {4, 4, 3, 3}));
  };
  Fixed(fused("Relu"), dpu()).check("fused-operator");
  const Fixed partly(fused("Tanh"), chip_with("Relu"));
  CHECK(partly.count("Conv") == 3);
  CHECK(partly.count("Tanh") == 1);
  CHECK_FALSE(Fixed(fused("Relu"), chip_with("com.microsoft.FusedConv")).result.is_changed());
}

TEST_CASE("strides and pools are taken in steps, on any size") {
  const Target chip =
      chip_with("MaxPool, AveragePool, GlobalAveragePool, GlobalMaxPool, ReduceMean, Mul, Relu",
                "small: {check: kernel <= 5 and stride <= 3}");
  for (const auto& [nodes, rewrite] :
       {std::pair{"c = Conv<strides = [8, 6], pads = [1, 1, 1, 1]>(a, w)  z = Relu(c)", "stride"},
        {"z = MaxPool<kernel_shape = [3, 3], strides = [4, 4]>(a)", "stride"},
        {"z = MaxPool<kernel_shape = [13, 9], pads = [6, 4, 6, 4]>(a)", "pool"},
        {"z = AveragePool<kernel_shape = [6, 6], strides = [2, 2]>(a)", "pool"},
        {"z = GlobalAveragePool(a)", "pool"},
        {"z = GlobalMaxPool(a)", "pool"},
        {"z = ReduceMean<axes = [2, 3]>(a)", "pool"}}) {
    for (const char* size : {"16,20", "17,19"}) {
      INFO(std::string(nodes), " on ", std::string(size));
      Fixed(between_convs(nodes, weights("w", {4, 4, 3, 3}), 4, size), chip).check(rewrite);
    }
  }
  Fixed(between_convs("z = AveragePool<kernel_shape = [17, 19], ceil_mode = 1>(a)", "", 4, "17,19"),
        chip)
      .check("pool");
  Fixed(between_convs("z = Conv<strides = [4, 4]>(a, w)", weights("w", {4, 4, 3, 3}), 4, "33,33"),
        chip)
      .check("stride");
}

TEST_CASE("an average is padded at the start, which every runtime counts alike") {
  const Fixed model(
      between_convs("z = GlobalAveragePool(a)", "", 4, "7,7"),
      chip_with("AveragePool, GlobalAveragePool, Mul", "small: {check: kernel <= 4}"));
  model.check("pool");
  CHECK(model.result.after->layers.node(1).integers("pads") == Shape{1, 1, 0, 0});
}

TEST_CASE("reflected, wrapped and repeated borders are built from slices") {
  for (const char* mode : {"reflect", "edge", "wrap"}) {
    const std::string pad = fmt::format("Pad<mode = \"{}\">", mode);
    Fixed(between_convs(fmt::format("z = {}(a, pads)", pad),
                        "int64[8] pads = {0, 0, 2, 1, 0, 0, 0, 3}"),
          dpu(), request_for(false), 19)
        .check("pad");
    Fixed(fmt::format("(float[1,4,8,8] x) => (y) <int64[8] pads = {{0, 0, 2, 2, 0, 0, 2, 2}}, {}> "
                      "{{ p = {}(x, pads)  y = Conv(p, w) }}",
                      weights("w", {2, 4, 3, 3}), pad),
          dpu(), request_for(false), 19)
        .check("pad");
  }
}

TEST_CASE("assignment to a box becomes Concat, and other scatters stay") {
  const auto scatter = [](std::string_view indices) {
    return Fixed(fmt::format("(float[3,4,2] x, float[2,2,2] u) => (y) <int64[2,2,2] at = {{{}}}> "
                             "{{ y = ScatterND(x, at, u) }}",
                             indices),
                 chip_with("Slice, Concat, Reshape"));
  };
  scatter("1,1, 1,2, 2,1, -1,2").check("slice-assignment", 1000);
  CHECK(scatter("1,2, 1,1, 2,1, 2,2").changes().empty());
}

TEST_CASE("a stem of strided slices becomes one convolution") {
  const auto stem = [](std::string_view reader) {
    return fmt::format(
        "(float[1,2,8,8] x) => (y) <int64[2] ee = {{0, 0}}, int64[2] oe = {{1, 0}}, int64[2] eo = "
        "{{0, 1}}, int64[2] oo = {{1, 1}}, "
        "int64[2] ends = {{99, 99}}, int64[2] axes = {{2, 3}}, int64[2] steps = {{2, 2}}, {}> {{ "
        "a = Slice(x, ee, ends, axes, steps)  b = Slice(x, oe, ends, axes, steps)  c = Slice(x, "
        "eo, ends, axes, steps)  "
        "d = Slice(x, oo, ends, axes, steps)  s = Concat<axis = 1>(a, b, c, d)  y = {} }}",
        weights("w", {3, 8, 3, 3}), reader);
  };
  const Fixed merged(stem("Conv<pads = [1, 1, 1, 1]>(s, w)"), chip_with("Relu"));
  merged.check("slice-stem");
  CHECK(merged.result.after->layers.size() == 1);
  Fixed(stem("Relu(s)"), chip_with("Relu")).check("slice-stem");
}

TEST_CASE("transposes cancel, also across layers that ignore the layout") {
  const Target chip = chip_with("Relu, Add, Reshape");
  Fixed(between_convs("t = Transpose<perm = [0, 2, 3, 1]>(a)  s = Add(t, b)  r = Relu(s)  z = "
                      "Transpose<perm = [0, 3, 1, 2]>(r)",
                      weights("b", {4})),
        chip)
      .check("transposes", 1000);
  Fixed(between_convs("z = Transpose<perm = [0, 1, 3, 2]>(a)", "", 4, "1,12"), chip)
      .check("transposes", 1000);
  Fixed("(float[2,3] x) => (y) { t = Transpose(x)  y = Transpose(t) }", chip_with("Identity"))
      .check("transposes", 1000);
}

}  // namespace opfit
