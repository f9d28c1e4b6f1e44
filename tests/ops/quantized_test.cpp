#include "ops/one_node.h"

namespace opfit {
namespace {

Tensor zero(std::uint8_t point) { return u8({}, {point}); }

TEST_CASE("QuantizeLinear rounds ties to even before it adds the zero point, and saturates") {
  const Tensor x = f32({6}, {1, 3, 5, -1, 1e30, -1e30});
  CHECK(result("QuantizeLinear", {x, real(2), zero(1)}) == u8({6}, {1, 3, 3, 1, 255, 0}));
  CHECK(result("QuantizeLinear<output_dtype = 3>", {x, real(2)}) ==
        i8({6}, {0, 2, 2, 0, 127, -128}));
  CHECK(result("QuantizeLinear<output_dtype = 22>", {x, real(0.5)}).to_integers() ==
        Shape{2, 6, 7, -2, 7, -8});
}

TEST_CASE("scales apply along an axis or to blocks") {
  const Tensor x = i8({2, 3}, {1, 2, 3, 4, 5, 6});
  CHECK(result("DequantizeLinear<axis = 0>", {x, f32({2}, {1, 10}), i8({2}, {0, 4})}) ==
        f32({2, 3}, {1, 2, 3, 0, 10, 20}));
  CHECK(result("DequantizeLinear<block_size = 2>", {x, f32({2, 2}, {1, 10, 2, 20})}) ==
        f32({2, 3}, {1, 2, 30, 8, 10, 120}));
  CHECK(refusal("DequantizeLinear", {x, f32({2}, {1, 10})}) ==
        "a scale or zero point for each channel must have the shape [3], not [2]");
  CHECK(refusal("DequantizeLinear", {x, real(1), zero(0)}) ==
        "the zero point must be int8, not uint8");
}

TEST_CASE("AMD's pos beats the scale, and bit_width narrows the range") {
  const Tensor x = f32({3}, {0.375, 100, -100});
  CHECK(result(R"(ai.onnx.contrib.FixNeuron<pos = "2", bit_width = "8">)",
               {x, real(1), i8({}, {0})}) == f32({3}, {0.5, 31.75, -32}));
  CHECK(result("FixNeuron<pos = 2, bit_width = 4>", {x}) == f32({3}, {0.5, 1.75, -2}));
  CHECK(result(R"(ai.onnx.contrib.QuantizeLinear<bit_width = "6">)", {x, real(1)}) ==
        i8({3}, {0, 31, -32}));
  CHECK(refusal(R"(FixNeuron<pos = "two">)", {x, real(1)}) == "pos is not a whole number");
}

TEST_CASE("DynamicQuantizeLinear widens the range to hold zero") {
  const std::vector<Tensor> y = results("DynamicQuantizeLinear", {f32({2}, {-510, -4})}, 3);
  CHECK(y[0] == u8({2}, {0, 253}));
  CHECK(y[1] == real(2));
  CHECK(y[2] == zero(255));
}

TEST_CASE("u8 x s8 products are summed beyond 16 bits") {
  CHECK(result("MatMulInteger", {u8({1, 2}, {255, 255}), i8({2, 2}, {127, -128, 127, -128})}) ==
        i32({1, 2}, {64770, -65280}));
  CHECK(result("MatMulInteger", {u8({2, 1}, {5, 5}), i8({1, 2}, {3, 3}), u8({2}, {1, 2}),
                                 i8({2}, {0, 1})}) == i32({2, 2}, {12, 8, 9, 6}));
}

TEST_CASE("integer convolutions pad with the zero point") {
  CHECK(result("ConvInteger<pads = [1, 1]>",
               {u8({1, 1, 1}, {13}), u8({1, 1, 2}, {1, 2}), zero(10)}) == i32({1, 1, 2}, {6, 3}));
}

TEST_CASE("QLinearConv adds its bias, scales by channel, rounds ties to even and saturates") {
  CHECK(result("QLinearConv", {u8({1, 1, 3}, {1, 3, 200}), real(1), zero(0), i8({2, 1, 1}, {1, -1}),
                               f32({2}, {1, 4}), i8({2}, {0, 0}), real(2), zero(11),
                               i32({2}, {0, 2})}) == u8({1, 2, 3}, {11, 13, 111, 13, 9, 0}));
}

TEST_CASE("QGemm scales its bias by alpha, and gives floats without an output scale") {
  std::vector inputs{u8({1, 2}, {3, 4}), real(0.5),    zero(1), i8({1, 2}, {1, 10}), real(1),
                     i8({}, {0}),        i32({1}, {8})};
  const std::string_view node = "com.microsoft.QGemm<transB = 1, alpha = 3.0>";
  CHECK(result(node, inputs) == f32({1, 1}, {60}));
  inputs.insert(inputs.end(), {real(4), zero(1)});
  CHECK(result(node, inputs) == u8({1, 1}, {16}));
}

TEST_CASE("QLinearAdd and QLinearMul round ties after adding the zero point") {
  const std::vector inputs{u8({2}, {1, 3}), real(1), none(),  u8({}, {1}),
                           real(1),         none(),  real(2), zero(1)};
  CHECK(result("com.microsoft.QLinearMul", inputs) == u8({2}, {2, 2}));
  CHECK(result("com.microsoft.QLinearAdd", inputs) == u8({2}, {2, 3}));
}

TEST_CASE("QLinearConcat and QLinearWhere bring each input to the output's format") {
  CHECK(result("com.microsoft.QLinearConcat<axis = 0>",
               {real(2), zero(1), u8({1}, {8}), real(1), zero(0), u8({1}, {8}), real(4),
                zero(6)}) == u8({2}, {5, 5}));
  CHECK(result("com.microsoft.QLinearWhere",
               {bools({2}, {true, false}), u8({}, {8}), real(1), zero(0), u8({}, {8}), real(4),
                zero(0), real(2), zero(0)}) == u8({2}, {4, 16}));
}

TEST_CASE("QLinearSoftmax counts whole steps to certainty, and saturates") {
  const std::string_view node = "com.microsoft.QLinearSoftmax<opset = 13>";
  CHECK(result(node, {u8({2}, {0, 99}), real(1), zero(0), real(1.0F / 255), zero(0)}) ==
        u8({2}, {0, 254}));
  CHECK(result(node, {i8({2}, {0, 99}), real(1), none(), real(1.0F / 256), i8({}, {-128})}) ==
        i8({2}, {-128, 127}));
}

TEST_CASE("quantized average pools") {
  const std::vector inputs{u8({1, 3, 1}, {10, 20, 60}), real(1), zero(0), real(1), zero(0)};
  CHECK(result("com.microsoft.QLinearGlobalAveragePool<channels_last = 1>", inputs) ==
        u8({1, 1, 1}, {30}));
  CHECK(result("com.microsoft.QLinearAveragePool<kernel_shape = [2], strides = [2], ceil_mode = 1, "
               "count_include_pad = 1, channels_last = 1>",
               inputs) == u8({1, 2, 1}, {15, 30}));
}

}  // namespace
}  // namespace opfit
