#include "support/assessed.h"

namespace opfit {
namespace {

Assessed dense_layer(std::string_view nodes, const std::string& target) {
  return {
      fmt::format("(float[1,128,128] x) => (y) <float s = {{1}}, int8 z = {{0}}> {{ {}{}{}{} }}",
                  ones("w", "float", "128,512"), ones("q", "int8", "128,512"),
                  ones("bias", "float", "512"), nodes),
      load_target(target)};
}

constexpr std::string_view kQuantizer = "xq, xs, xz = DynamicQuantizeLinear(x)\n";
constexpr std::string_view kSpelledOut = R"(
  both = Mul(xs, s)  sums = MatMulInteger(xq, q, xz, z)  real = Cast<to = 1>(sums)
  product = Mul(real, both)  )";

}  // namespace

TEST_CASE("dynamic int8 is faster than float, and takes much the same time in each form") {
  for (const std::string target : {"rpi5", "rpi4", "cortex-a53"}) {
    CAPTURE(target);
    const auto ms = [&](const std::string& nodes) {
      return dense_layer(nodes, target).assessment.estimated_ms().value();
    };
    const double optimized = ms("y = com.microsoft.DynamicQuantizeMatMul(x, q, s, z, bias)");
    const double shared = ms(std::string(kQuantizer) +
                             "y = com.microsoft.MatMulIntegerToFloat(xq, q, xs, s, xz, z, bias)");
    CHECK(optimized < 0.8 * ms("product = MatMul(x, w)  y = Add(product, bias)"));
    CHECK(shared == doctest::Approx(optimized).epsilon(0.15).scale(0));
    CHECK(ms(fmt::format("{}{}y = Add(bias, product)", kQuantizer, kSpelledOut)) ==
          doctest::Approx(shared).epsilon(0.01).scale(0));
  }
}

TEST_CASE("what onnxruntime does not fold into the integer product keeps its time") {
  const Assessed model =
      dense_layer(fmt::format("{}{}y = Add(product, product)", kQuantizer, kSpelledOut), "rpi5");
  CHECK(model.assessment.time_of(model.layer("product")).ms() == 0);
  CHECK(model.assessment.time_of(model.layer("y")).ms() > 0);
  const Assessed plain = dense_layer("c = Cast<to = 1>(x)  m = Mul(c, s)  y = Add(m, s)", "rpi5");
  for (const std::string_view name : {"c", "m", "y"})
    CHECK(plain.assessment.time_of(plain.layer(name)).ms() > 0);
}

TEST_CASE("a dynamically quantized LSTM is faster than a float one") {
  const auto ms = [](const std::string& weights, std::string_view node) {
    const Assessed model(
        fmt::format("(float[64,1,128] x) => (y) <float s = {{1}}, int8 z = {{0}}> {{ {} {} }}",
                    weights, node),
        load_target("rpi5"));
    return model.assessment.estimated_ms().value();
  };
  CHECK(ms(ones("w", "int8", "1,128,512"),
           "y = com.microsoft.DynamicQuantizeLSTM<hidden_size = 128>(x, w, w, , , , , , s, z, s, "
           "z)") <
        0.8 * ms(ones("w", "float", "1,512,128"), "y = LSTM<hidden_size = 128>(x, w, w)"));
}

}  // namespace opfit
