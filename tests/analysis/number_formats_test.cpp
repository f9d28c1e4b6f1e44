#include "support/analysed.h"

namespace opfit {
namespace {

// The format of `y`, which `node` makes from the float `x` or the uint8 `q`.
std::optional<NumberFormat> format_made_by(std::string_view node, std::string_view constants = "") {
  const std::string text = fmt::format(
      R"(<ir_version: 10, opset_import: ["" : 21, "com.microsoft" : 1, "ai.onnx.contrib" : 1, "vai" : 1]>
      g (float[2,4] x, uint8[2,4] q, int64 late) => (y) <float s = {{0.5}}, uint8 z = {{3}}{}> {{ y = {} }})",
      constants, node);
  const Analysed model(parse_model(text), {});
  const std::optional<StatedFormat>& stated = model.layers[0].outputs[0].quantization;
  return stated ? stated->read(model.analysis) : std::nullopt;
}

}  // namespace

TEST_CASE("every quantized form is decoded to the same kind of format") {
  for (const char* node : {"QuantizeLinear(x, s, z)", "com.microsoft.QuantizeLinear(x, s, z)",
                           "com.microsoft.QLinearSigmoid(q, s, z, s, z)"}) {
    CAPTURE(node);
    const NumberFormat format = format_made_by(node).value();
    CHECK(format.type == DType::kUint8);
    CHECK(format.rounding == kernels::Rounding::kBeforeZeroPoint);
    CHECK(format.least() == -1.5);
    CHECK(format.most() == 126);
  }
  CHECK(format_made_by("com.microsoft.QLinearAdd(q, s, z, q, s, z, s, z)").value().rounding ==
        kernels::Rounding::kAfterZeroPoint);
  CHECK(format_made_by("com.microsoft.QuantizeLinear<output_dtype = 3>(x, s)").value().type ==
        DType::kInt8);
}

TEST_CASE("a format has its axis and its blocks") {
  const NumberFormat format = format_made_by("QuantizeLinear<axis = -1, block_size = 2>(x, each)",
                                             ", float[2,2] each = {1, 2, 4, 8}")
                                  .value();
  CHECK(ops::stored_values(std::vector<double>(8, 8), {2, 4}, format) ==
        std::vector<double>{8, 8, 4, 4, 2, 2, 1, 1});
}

TEST_CASE("AMD's forms have a binary point, a narrower range and a rounding of their own") {
  const NumberFormat fixed =
      format_made_by(R"(ai.onnx.contrib.FixNeuron<pos = "2", bit_width = "6">(x, s))").value();
  CHECK(fixed.scales == std::vector{0.25});
  CHECK(fixed.least() == -8);
  CHECK(fixed.most() == 7.75);
  constexpr std::string_view kSettings =
      ", int64 least = {0}, int64 most = {15}, int64 method = {4}, int8 none = {0}";
  const NumberFormat floored =
      format_made_by("vai.QuantizeLinear(x, least, most, s, none, method)", kSettings).value();
  CHECK(floored.stored(0.9) == 1);
  CHECK(floored.most() == 7.5);
  CHECK_FALSE(format_made_by("vai.QuantizeLinear(x, least, most, s, none, late)", kSettings));
  CHECK_FALSE(format_made_by(R"(ai.onnx.contrib.FixNeuron<pos = "two">(x, s))"));
}

}  // namespace opfit
