// Each expected result is what the reference kernels of LiteRT 2.4.1 gave.
#include <array>
#include <climits>
#include <random>

#include "core/base/allowance.h"
#include "core/base/error.h"
#include "core/model/tflite/builder.h"
#include "core/model/tflite/operators.h"
#include "core/ops/running.h"
#include "core/ops/table.h"
#include "ops/tensors.h"

namespace opfit::ops {
namespace {

using tflite::per_tensor;

// A tensor that is nothing is left out.
struct WithFormat {
  Tensor tensor;
  QuantizationPtr format;
};

QuantizationPtr per_channel(const std::vector<float>& scales, std::int64_t axis) {
  return std::make_shared<const Quantization>(
      Quantization{scales, std::vector<std::int64_t>(scales.size()), axis});
}

struct TfliteCall {
  std::string op;
  Attributes options;
  std::vector<WithFormat> inputs;
  std::vector<WithFormat> outputs;  // of which only the types and formats are read
  std::vector<StatedTensor> intermediates;

  // With the new states after the outputs.
  std::vector<Tensor> results() const {
    StatedOperands stated{.intermediates = intermediates};
    Operands operands;
    for (const auto& [tensor, format] : inputs) {
      stated.inputs.push_back({{tensor.type()}, format});
      operands.push_back(tensor.is_nothing() ? nullptr : &tensor);
    }
    for (const auto& [tensor, format] : outputs)
      stated.outputs.push_back({{tensor.type()}, format});
    return results_and_states(
        {.op = op,
         .domain = std::string(tflite::has_builtin(op) ? tflite::kBuiltin : tflite::kCustom),
         .outputs = std::vector<ValueId>(outputs.size()),
         .attributes = options,
         .stated = std::make_shared<const StatedOperands>(stated)},
        operands);
  }

  // The first result of a run, which leaves its states for the next.
  Tensor next() {
    const std::vector<Tensor> made = results();
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      if (!made[1 + index].is_nothing()) inputs[index].tensor = made[1 + index];
    }
    return made[0];
  }
};

// Spoils one thing: an operand, a format or an option.
void spoil(TfliteCall& call, std::mt19937& dice) {
  const auto one_of = [&](const auto& choices) { return choices[dice() % std::size(choices)]; };
  constexpr std::array<std::int64_t, 8> kNumbers{0, 1, -1, 2, 5, -7, INT32_MAX, INT32_MIN};
  const std::array scales{0.0F, -1.0F, 1e-40F, 1e-20F, 1e30F, INFINITY, NAN};
  constexpr std::array kTypes{DType::kFloat32, DType::kInt8,  DType::kUint8, DType::kInt16,
                              DType::kInt32,   DType::kInt64, DType::kBool};
  const std::size_t index = dice() % (call.inputs.size() + 1);
  WithFormat& victim = index < call.inputs.size() ? call.inputs[index] : call.outputs[0];
  if (victim.tensor.is_nothing()) victim.tensor = counting({2});
  Shape shape = victim.tensor.shape();
  std::vector<std::int64_t> values = victim.tensor.to_integers();
  DType type = victim.tensor.type();
  const unsigned harm = dice() % 9;
  if (harm == 0) shape.push_back(dice() % 3);
  if (harm == 1 && !shape.empty()) shape.pop_back();
  if (harm == 2 && !shape.empty()) shape[dice() % shape.size()] = dice() % 5;
  if (harm == 3 && !values.empty()) values[dice() % values.size()] = one_of(kNumbers);
  if (harm == 4) type = one_of(kTypes);
  if (harm == 5) victim.format = per_tensor(one_of(scales));
  if (harm == 6) victim.format = dice() % 2 == 0 ? nullptr : per_tensor(1, one_of(kNumbers));
  if (harm == 7 && !call.options.empty())
    call.options[dice() % call.options.size()].second = one_of(kNumbers);
  values.resize(*element_count(shape), 1);
  victim.tensor = harm == 8 ? Tensor() : cast(Tensor::of(shape, values), type);
}

// Under the sanitizers, this also shows that none is undefined.
void check_spoilt_copies(const TfliteCall& sound) {
  std::mt19937 dice(1);
  int refused = 0;
  for (int trial = 0; trial < 40; ++trial) {
    TfliteCall call = sound;
    for (int harms = 0; harms <= trial % 2; ++harms) spoil(call, dice);
    try {
      const Allowance allowance(std::size_t{1} << 20U);
      call.results();
    } catch (const Error& error) {
      refused += error.is_refusal() ? 1 : 0;
    }
  }
  CHECK(refused > 0);
}

void check_result(std::string op, Attributes options, std::vector<WithFormat> inputs,
                  const WithFormat& expected) {
  INFO(op);
  const TfliteCall call{std::move(op), std::move(options), std::move(inputs), {expected}};
  CHECK(call.results()[0] == Near{expected.tensor});
  check_spoilt_copies(call);
}

}  // namespace

TEST_CASE("a convolution rounds twice, and a fully connected layer once") {
  check_result("CONV_2D", {{"stride_w", 1}, {"stride_h", 1}},
               {{i8({1, 8, 1, 1}, {-128, -23, -22, -5, 5, 22, 23, 127}), per_tensor(0.1F)},
                {i8({1, 1, 1, 1}, {1}), per_tensor(1)},
                {i32({1}, {0}), per_tensor(0.1F)}},
               {i8({1, 8, 1, 1}, {-14, -3, -3, -1, 1, 3, 3, 14}), per_tensor(0.9F)});
  check_result("FULLY_CONNECTED", {},
               {{i8({8, 1}, {-128, -23, -22, -5, 5, 22, 23, 127}), per_tensor(0.1F)},
                {i8({1, 1}, {1}), per_tensor(1)}},
               {i8({8, 1}, {-14, -3, -2, -1, 1, 2, 3, 14}), per_tensor(0.9F)});
}

TEST_CASE("products take each of their number formats") {
  check_result(
      "DEPTHWISE_CONV_2D",
      {{"stride_w", 2},
       {"stride_h", 2},
       {"depth_multiplier", 2},
       {"fused_activation_function", "RELU6"}},
      {{i8({1, 3, 3, 1}, {-91, 107, 12, -56, 127, 9, 75, 5, -49}), per_tensor(0.05F, -3)},
       {i8({1, 2, 2, 2}, {64, 16, 1, 76, -57, 109, 124, 6}), per_channel({0.01F, 0.02F}, 3)},
       {i32({2}, {900, -70}), per_channel({0.0005F, 0.001F}, 0)}},
      {i8({1, 2, 2, 2}, {50, -53, -85, -63, -26, -55, -100, -100}), per_tensor(0.04F, -100)});
  check_result(
      "CONV_2D", {{"padding", "VALID"}, {"stride_w", 1}, {"stride_h", 1}},
      {{u8({1, 3, 3, 1}, {25, 178, 20, 254, 101, 146, 212, 139, 252}), per_tensor(0.05F, 120)},
       {u8({1, 2, 2, 1}, {234, 156, 157, 142}), per_tensor(0.01F, 140)},
       {i32({1}, {900}), per_tensor(0.0005F)}},
      {u8({1, 2, 2, 1}, {104, 150, 202, 129}), per_tensor(0.1F, 128)});
  check_result("CONV_2D", {{"stride_w", 1}, {"stride_h", 1}},
               {{i16({1, 1, 2, 2}, {16946, -5564, -809, -8233}), per_tensor(0.001F)},
                {i8({2, 1, 1, 2}, {105, 113, 119, 94}), per_channel({0.01F, 0.02F}, 0)},
                {i64({2}, {90000, -7}), per_channel({0.00001F, 0.00002F}, 0)}},
               {i16({1, 1, 2, 2}, {4135, 9957, -3084, -5801}), per_tensor(0.003F)});
  check_result("TRANSPOSE_CONV", {{"stride_w", 2}, {"stride_h", 2}},
               {{i32({4}, {1, 3, 4, 1})},
                {i8({1, 3, 3, 1}, {-32, -42, 13, 105, 9, -121, -65, -67, -106}), per_tensor(0.01F)},
                {i8({1, 2, 2, 1}, {-71, -127, 0, -68}), per_tensor(0.05F, 7)}},
               {i8({1, 3, 4, 1}, {-49, -2, -27, -6, 35, 37, 123, 78, -3, 2, -42, -2}),
                per_tensor(0.08F, 2)});
  check_result(
      "BATCH_MATMUL", {{"adj_x", 1}, {"adj_y", 1}},
      {{i8({2, 3, 2}, {81, -120, 88, 13, -13, 47, 106, -7, 72, -98, -57, 3}), per_tensor(0.05F, 7)},
       {i8({2, 3}, {70, 21, -79, -71, -125, 68}), per_tensor(0.02F, -4)}},
      {i8({2, 2, 2}, {46, -80, -60, 54, 70, -95, -16, 68}), per_tensor(0.2F, 1)});
  check_result("FULLY_CONNECTED", {{"asymmetric_quantize_inputs", 1}},
               {{f32({2, 3}, {0.3F, -1.7F, 0.011F, 0, 0, 0})},
                {i8({2, 3}, {-104, 113, -85, -52, -102, -76}), per_channel({0.01F, 0.02F}, 0)},
                {f32({2}, {0.5F, -1})}},
               {f32({2, 2}, {-1.7398431F, 2.1501176F, 0.5F, -1})});
}

TEST_CASE("arithmetic broadcasts, and scales by integers") {
  check_result("ADD", {},
               {{i8({2, 3}, {-48, -19, -13, -87, 82, -113}), per_tensor(0.05F, 7)},
                {i8({3}, {-64, 68, -103}), per_tensor(0.03F, -4)}},
               {i8({2, 3}, {-64, 13, -56, -92, 85, -127}), per_tensor(0.07F, 1)});
  check_result("SUB", {},
               {{i8({2, 3}, {-17, 98, 87, 7, -102, 25}), per_tensor(0.05F, 7)},
                {i8({3}, {-24, -106, -119}), per_tensor(0.03F, -4)}},
               {i8({2, 3}, {-8, 110, 107, 10, -33, 63}), per_tensor(0.07F, 1)});
  check_result("MUL", {},
               {{i8({2, 3}, {67, 103, -2, -105, -3, -28}), per_tensor(0.05F, 7)},
                {i8({3}, {27, 37, -71}), per_tensor(0.03F, -4)}},
               {i8({2, 3}, {41, 85, 14, -73, -8, 51}), per_tensor(0.07F, 1)});
  check_result("DIV", {},
               {{i8({2, 3}, {-45, 38, 8, -96, 34, -118}), per_tensor(0.05F, 7)},
                {i8({3}, {-105, 15, 111}), per_tensor(0.03F, -4)}},
               {i8({2, 3}, {13, 40, 1, 25, 35, -25}), per_tensor(0.07F, 1)});
  check_result("SQUARED_DIFFERENCE", {},
               {{i8({2, 3}, {-41, -103, 71, 115, -36, -54}), per_tensor(0.05F, 7)},
                {i8({3}, {62, -82, 32}), per_tensor(0.03F, -4)}},
               {i8({2, 3}, {65, 34, 16, 40, 1, 58}), per_tensor(0.3F, 1)});
  check_result("PRELU", {},
               {{i8({2, 3}, {88, 23, 55, -63, -15, -51}), per_tensor(0.05F, 7)},
                {i8({3}, {-125, 0, 120}), per_tensor(0.03F, -4)}},
               {i8({2, 3}, {59, 12, 35, 127, -1, -128}), per_tensor(0.07F, 1)});
  check_result("MAXIMUM", {},
               {{i8({2, 3}, {125, 77, -122, -76, 85, 70}), per_tensor(0.05F, 7)},
                {i8({3}, {-126, -52, 91}), per_tensor(0.03F, -4)}},
               {i8({2, 3}, {125, 77, 91, -76, 85, 91}), per_tensor(0.07F, 1)});
  check_result("ADD", {{"pot_scale_int16", 1}},
               {{i16({4}, {-1899, 715, -9977, -26547}), per_tensor(0.0009765625F)},
                {i16({4}, {2760, 21579, 7500, -31701}), per_tensor(0.00024414062F)}},
               {i16({4}, {-1209, 6110, -8102, -32768}), per_tensor(0.0009765625F)});
  check_result("FLOOR_DIV", {}, {{i32({3}, {7, -7, 7})}, {i32({3}, {2, 2, -2})}},
               {i32({3}, {3, -4, -4})});
}

TEST_CASE("functions of quantized numbers") {
  check_result("LOGISTIC", {}, {{i8({6}, {-108, -98, -92, -25, -121, -83}), per_tensor(0.04F, 3)}},
               {i8({6}, {-125, -124, -122, -65, -126, -120}), per_tensor(0.00390625F, -128)});
  check_result("HARD_SWISH", {}, {{i8({6}, {68, -71, 112, 124, 82, -32}), per_tensor(0.04F, 3)}},
               {i8({6}, {21, -101, 118, 127, 58, -119}), per_tensor(0.02F, -100)});
  check_result("RELU6", {}, {{i8({6}, {-115, -118, -105, -4, -47, 7}), per_tensor(0.04F, 3)}},
               {i8({6}, {-128, -128, -128, -128, -128, -123}), per_tensor(0.03F, -128)});
  check_result("RSQRT", {}, {{i8({6}, {-6, 25, 75, 93, 21, 33}), per_tensor(0.04F, -128)}},
               {i8({6}, {-93, -97, -101, -102, -96, -98}), per_tensor(0.013F, -128)});
  check_result("SQRT", {}, {{i8({6}, {13, 66, -33, -67, 106, 25}), per_tensor(0.04F, -128)}},
               {i8({6}, {54, 86, 21, -8, 107, 62}), per_tensor(0.013F, -128)});
  check_result("LOGISTIC", {},
               {{i16({6}, {-12974, -27789, -3231, -30590, 32236, 9948}), per_tensor(0.0001F)}},
               {i16({6}, {7032, 1916, 13760, 1469, 31513, 23922}), per_tensor(0.000030517578F)});
  check_result(
      "TANH", {}, {{i16({6}, {14951, 14178, -3830, 7862, -10400, -17943}), per_tensor(0.0001F)}},
      {i16({6}, {29630, 29135, -11969, 21504, -25490, -31006}), per_tensor(0.000030517578F)});
  check_result("EXP", {},
               {{i16({6}, {10066, 18902, 19654, 15042, 24903, -16409}), per_tensor(0.0001F)}},
               {i16({6}, {2736, 6620, 7138, 4500, 12064, 194}), per_tensor(0.001F)});
  check_result(
      "SOFTMAX", {{"beta", 1.0F}},
      {{i8({2, 4}, {48, -74, -113, 5, 17, 42, -108, -10}), per_tensor(0.02F)}},
      {i8({2, 4}, {37, -114, -121, -58, -51, -1, -122, -83}), per_tensor(0.00390625F, -128)});
  check_result("SOFTMAX", {{"beta", 0.5F}},
               {{i16({2, 4}, {-14416, -9962, -26139, 20365, -30735, 27250, 16993, -10571}),
                 per_tensor(0.0001F)}},
               {i16({2, 4}, {3856, 4817, 2146, 21948, 1000, 18157, 10872, 2740}),
                per_tensor(0.000030517578F)});
  check_result("L2_NORMALIZATION", {},
               {{i8({2, 4}, {-44, -118, -32, 55, -67, -72, 89, 21}), per_tensor(0.02F, 3)}},
               {i8({2, 4}, {-42, -107, -31, 46, -66, -71, 81, 17}), per_tensor(0.0078125F)});
}

TEST_CASE("ties round away from zero") {
  check_result("QUANTIZE", {}, {{f32({6}, {-2.5F, -0.5F, 0.5F, 1.5F, 2.5F, 300})}},
               {i8({6}, {-2, 0, 2, 3, 4, 127}), per_tensor(1, 1)});
  check_result("QUANTIZE", {}, {{u8({4}, {0, 1, 3, 255}), per_tensor(0.5F, 2)}},
               {i8({4}, {0, 1, 2, 127}), per_tensor(1, 1)});
  check_result("AVERAGE_POOL_2D",
               {{"stride_w", 2}, {"stride_h", 1}, {"filter_width", 2}, {"filter_height", 1}},
               {{i8({1, 1, 5, 1}, {-2, -1, 2, 3, 7}), per_tensor(1, 9)}},
               {i8({1, 1, 3, 1}, {-2, 3, 7}), per_tensor(1, 9)});
  check_result("MEAN", {},
               {{i8({2, 3, 2}, {103, -32, 121, 83, -103, 113, 14, 13, 84, -12, -85, 6}),
                 per_tensor(0.05F, 7)},
                {i32({2}, {1, -2})}},
               {i8({2, 2}, {54, 77, -6, -10}), per_tensor(0.03F, -2)});
}

TEST_CASE("the first of the largest bytes wins") {
  check_result("ARG_MAX", {}, {{i8({2, 3}, {-5, 7, 7, -128, -128, -128})}, {i32({}, {-1})}},
               {i64({2}, {1, 0})});
}

TEST_CASE("resizing") {
  check_result("RESIZE_BILINEAR", {{"half_pixel_centers", 1}},
               {{i8({1, 2, 2, 1}, {77, 56, 59, 15}), per_tensor(1)}, {i32({2}, {3, 4})}},
               {i8({1, 3, 4, 1}, {77, 72, 61, 56, 68, 60, 44, 36, 59, 48, 26, 15}), per_tensor(1)});
  check_result(
      "RESIZE_BILINEAR", {{"half_pixel_centers", 1}},
      {{u8({1, 2, 2, 1}, {24, 251, 137, 194}), per_tensor(1)}, {i32({2}, {3, 4})}},
      {u8({1, 3, 4, 1}, {24, 81, 194, 251, 81, 116, 187, 223, 137, 151, 180, 194}), per_tensor(1)});
  check_result("RESIZE_NEAREST_NEIGHBOR", {{"align_corners", 1}},
               {{i8({1, 1, 3, 1}, {71, -75, -59}), per_tensor(1)}, {i32({2}, {1, 5})}},
               {i8({1, 1, 5, 1}, {71, -75, -75, -59, -59}), per_tensor(1)});
}

TEST_CASE("movement") {
  check_result(
      "STRIDED_SLICE",
      {{"shrink_axis_mask", 1}, {"ellipsis_mask", 2}, {"new_axis_mask", 4}, {"end_mask", 8}},
      {{i32({2, 2, 4}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})},
       {i32({4}, {1, 0, 0, -1})},
       {i32({4}, {2, 0, 0, 0})},
       {i32({4}, {1, 1, 1, -2})}},
      {i32({2, 1, 2}, {11, 9, 15, 13})});
  check_result("MIRROR_PAD", {{"mode", "SYMMETRIC"}},
               {{i32({3}, {0, 1, 2})}, {i32({1, 2}, {2, 1})}}, {i32({6}, {1, 0, 0, 1, 2, 2})});
  check_result("PAD", {}, {{i8({2}, {36, -27}), per_tensor(1, -7)}, {i32({1, 2}, {1, 1})}},
               {i8({4}, {-7, 36, -27, -7}), per_tensor(1, -7)});
  check_result(
      "SPACE_TO_BATCH_ND", {},
      {{i32({1, 2, 3, 1}, {0, 1, 2, 3, 4, 5})}, {i32({2}, {1, 2})}, {i32({2, 2}, {0, 0, 1, 0})}},
      {i32({2, 2, 2, 1}, {0, 1, 0, 4, 0, 2, 3, 5})});
  check_result("BATCH_TO_SPACE_ND", {},
               {{i32({2, 2, 2, 1}, {0, 1, 2, 3, 4, 5, 6, 7})},
                {i32({2}, {1, 2})},
                {i32({2, 2}, {0, 0, 1, 0})}},
               {i32({1, 2, 3, 1}, {4, 1, 5, 6, 3, 7})});
  check_result("DEPTH_TO_SPACE", {{"block_size", 2}},
               {{i32({1, 1, 2, 4}, {0, 1, 2, 3, 4, 5, 6, 7})}},
               {i32({1, 2, 4, 1}, {0, 1, 4, 5, 2, 3, 6, 7})});
  check_result("GATHER", {{"axis", 1}, {"batch_dims", 1}},
               {{i32({2, 3}, {0, 1, 2, 3, 4, 5})}, {i32({2, 2}, {2, 0, 1, 1})}},
               {i32({2, 2}, {2, 0, 4, 4})});
  check_result(
      "CONCATENATION", {},
      {{u8({2}, {248, 21}), per_tensor(0.1F, 100)}, {u8({2}, {40, 77}), per_tensor(0.03F, 7)}},
      {u8({4}, {248, 21, 110, 121}), per_tensor(0.1F, 100)});
}

TEST_CASE("an integer LSTM goes on from its state") {
  const auto weights = [](const std::vector<std::int8_t>& values) {
    return WithFormat{i8({2, 2}, values), per_tensor(0.005F)};
  };
  const WithFormat hidden{i8({1, 2}, {0, 0}), per_tensor(0x1p-7F)};
  TfliteCall lstm{"UNIDIRECTIONAL_SEQUENCE_LSTM",
                  {{"fused_activation_function", "TANH"}, {"time_major", 0}},
                  {{i8({1, 3, 2}, {91, 49, -15, -81, 77, 40}), per_tensor(0.02F, 1)},
                   weights({79, -82, -40, 17}),
                   weights({29, 107, -82, 68}),
                   weights({-11, -61, 79, -81}),
                   weights({1, 30, -64, -52}),
                   weights({-92, 54, 94, -94}),
                   weights({3, 85, -44, -79}),
                   weights({-73, -95, 126, 29}),
                   weights({-72, 83, -96, -99}),
                   {},
                   {},
                   {},
                   {i32({2}, {1318, 2256})},
                   {i32({2}, {-2891, 2731})},
                   {i32({2}, {592, 2716})},
                   {i32({2}, {1658, -2409})},
                   {},
                   {},
                   hidden,
                   {i16({1, 2}, {0, 0}), per_tensor(0x1p-11F)}},
                  {hidden},
                  std::vector(5, StatedTensor{{DType::kInt8}, hidden.format})};
  CHECK(lstm.next() == i8({1, 3, 2}, {-14, 8, 19, 31, -4, 14}));
  CHECK(lstm.next() == i8({1, 3, 2}, {-19, 14, 19, 36, -5, 15}));
  check_spoilt_copies(lstm);
}

TEST_CASE("an SVDF remembers its last inputs") {
  TfliteCall svdf{"SVDF",
                  {{"rank", 2}},
                  {{i8({1, 2}, {41, -64}), per_tensor(0.02F, 1)},
                   {i8({2, 2}, {-19, 84, -103, -14}), per_tensor(0.005F)},
                   {i16({2, 3}, {-5142, -9452, -30676, -23281, -31074, 8667}), per_tensor(2e-5F)},
                   {i32({1}, {1000})},
                   {Tensor(DType::kInt16, {1, 6}), per_tensor(3e-4F)}},
                  {{i8({}, {0}), per_tensor(0.02F)}}};
  for (const std::int8_t expected : {16, 32, 43}) CHECK(svdf.next() == i8({1, 1}, {expected}));
  check_spoilt_copies(svdf);
}

TEST_CASE("of two detections that overlap, the better is kept") {
  const StoredTensor options = tflite::custom_options({{"max_detections", 3},
                                                       {"max_classes_per_detection", 1},
                                                       {"num_classes", 2},
                                                       {"nms_score_threshold", 0.1F},
                                                       {"nms_iou_threshold", 0.5F},
                                                       {"y_scale", 10.0F},
                                                       {"x_scale", 10.0F},
                                                       {"h_scale", 5.0F},
                                                       {"w_scale", 5.0F}});
  const TfliteCall detect{"TFLite_Detection_PostProcess",
                          {{std::string(tflite::kCustomOptions), options}},
                          {{f32({1, 3, 4}, {0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 2, 0})},
                           {f32({1, 3, 3}, {0, 0.9F, 0.1F, 0, 0.8F, 0.2F, 0, 0.3F, 0.6F})},
                           {f32({3, 4}, {0.5F, 0.5F, 1, 1, 0.5F, 0.5F, 1, 1, 5, 5, 1, 1})}},
                          std::vector(4, WithFormat{real(0)})};
  const std::vector<Tensor> found = detect.results();
  CHECK(found[0] ==
        Near{f32({1, 3, 4}, {0, 0, 1, 1, 4.254087F, 4.5F, 5.745913F, 5.5F, 0, 0, 0, 0})});
  CHECK(found[1] == f32({1, 3}, {0, 1, 0}));
  CHECK(found[2] == f32({1, 3}, {0.9F, 0.6F, 0}));
  CHECK(found[3] == f32({1}, {2}));
  check_spoilt_copies(detect);
}

TEST_CASE("each builtin operator that has traits is one of the schema's") {
  const Table table = all_operators();
  for (const auto& entry : table.by_name) {
    const std::string_view name = entry.first;
    INFO(std::string(name));
    if (std::ranges::count(entry.second, tflite::kBuiltin, &Traits::domain) > 0)
      CHECK(tflite::has_builtin(name));
  }
}

}  // namespace opfit::ops
