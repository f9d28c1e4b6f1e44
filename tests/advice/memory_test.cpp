#include "advice/memory.h"

#include "support/assessed.h"
#include "support/tflite.h"

namespace opfit {
namespace {

Assessed on_board(std::string_view text, std::string_view lines = "") {
  return {text, spec(fmt::format("unlisted: {{runs: alone}}\n{}", lines))};
}

double ram_of(std::string_view text, std::string_view lines = "") {
  return ram_bytes(on_board(text, lines).assessment).value_or(-1);
}

double flash_of(std::string_view text, std::string_view lines = "") {
  return flash_bytes(on_board(text, lines).assessment).value_or(-1);
}

constexpr const char* kOfIntegers = "quantizes_to: int8";

}  // namespace

TEST_CASE("inputs are there from the start, and outputs until the end") {
  CHECK(ram_of("(int8[10] x, int8[1] v) => (y) { a = Abs(x)  s = ReduceMax(a)  y = Add(s, v) }") ==
        21);
  CHECK(ram_of("(int8[10] x) => (a, y) { a = Abs(x)  b = Neg(a)  y = Abs(b) }") == 30);
}

TEST_CASE("the fallback's layers count unless the chip has a memory of its own") {
  const std::string text = "(int8[10] x) => (y) { a = Abs(x)  y = Concat<axis = 0>(a, a, a, a) }";
  CHECK(ram_of(text, "ops: {Concat: never}") == 50);
  CHECK(ram_of(text, "ops: {Concat: never}\nmemory: {shared: false}") == 20);
}

TEST_CASE("a reshape takes no memory, and keeps its input's alive") {
  CHECK(ram_of("(int8[2,5] x) => (y) { y = Flatten<axis = 0>(x) }") == 10);
  CHECK(ram_of("(int8[1,10] x) => (y) { f = Flatten(x)  a = Abs(x)  y = Add(a, f) }") == 30);
}

TEST_CASE("a spec may align buffers, and let a result overwrite an input that has ended") {
  const std::string text = "(int8[10] x) => (y) { y = Abs(x) }";
  CHECK(ram_of(text, "memory: {alignment: 16}") == 32);
  constexpr const char* kInPlace = "memory: {in_place: Abs}";
  CHECK(ram_of(text, kInPlace) == 10);
  CHECK(ram_of("(int8[10] x) => (y) { a = Abs(x)  y = Add(a, x) }", kInPlace) == 30);
  CHECK(ram_of("(int8[1,10] x) => (f, y) { f = Flatten(x)  y = Abs(x) }", kInPlace) == 20);
}

TEST_CASE("a quantized model's float ends are floats only where the target has them") {
  const std::string text = R"((float[100] x) => (y) <float s = {1}, int8 z = {0}> {
      q = QuantizeLinear(x, s, z)  d = DequantizeLinear(q, s, z)  a = Abs(d)
      r = QuantizeLinear(a, s, z)  y = DequantizeLinear(r, s, z) })";
  CHECK(ram_of(text) == 500);
  CHECK(ram_of(text, kOfIntegers) == 200);
}

TEST_CASE("a constant counts once, at the width that it is stored in") {
  const auto twice = [](std::string_view type, std::string_view making) {
    return fmt::format(
        "(float[1,10] x) => (y) <float s = {{1}}> {{ {} {}  a = MatMul(x, w)  t = Transpose(w)  "
        "y = MatMul(a, t) }}",
        ones("k", type, "10,10"), making);
  };
  CHECK(flash_of(twice("float", "w = Identity(k)")) == 400);
  CHECK(flash_of(twice("float", "w = Identity(k)"), kOfIntegers) == 100);
  CHECK(flash_of(twice("int8", "w = Cast<to = 1>(k)")) == 100);
  CHECK(flash_of(twice("int8", "w = DequantizeLinear(k, s)")) == 100);
  CHECK(flash_of(twice("float", "q = QuantizeLinear(k, s)  w = DequantizeLinear(q, s)")) == 100);
  CHECK(flash_of(fmt::format("(float[1,10] x) => (y) {{ {}{} y = Gemm(x, w, b) }}",
                             ones("w", "float", "10,10"), ones("b", "float", "10")),
                 kOfIntegers) == 140);
}

TEST_CASE("the largest body counts, with the constants of all") {
  const std::string text = fmt::format(
      R"((bool c, int8[10] x) => (y) {{ {} y = If(c) <
        then_branch = one () => (int8[10] p) {{ p = Add(x, k) }},
        else_branch = other () => (int8[10] q) {{ {} a = Add(x, k)  q = Add(a, own) }}> }})",
      ones("k", "int8", "10"), ones("own", "int8", "1"));
  CHECK(ram_of(text) == 1 + 10 + 10 + 20);
  CHECK(flash_of(text) == 11);
}

TEST_CASE(
    "a tensor that the data sizes leaves a bound on the fallback, and nothing on the target") {
  const std::string text = "(int8[10] x) => (y) { a = Abs(x)  y = NonZero(a) }";
  CHECK(ram_of(text, "ops: {NonZero: never}") == 20);
  CHECK(ram_of(text) == -1);
  const Assessed unsure = on_board(text, "memory: {ram: 20}");
  CHECK(unsure.findings() == "memory.ram@y");
  CHECK_FALSE(unsure.assessment.fails());
  CHECK(on_board(text, "memory: {ram: {size: 20, unknown: passes}}").findings().empty());
  CHECK(on_board(text, "memory: {ram: 19}").assessment.fails());
}

TEST_CASE("a TFLite model counts in its own types, with its state apart") {
  TfliteSketch net;
  const ValueId x = net.input("x", {1, 10});
  const ValueId handle = net.variable_handle("sum");
  const ValueId before = net.add("READ_VARIABLE", {handle}, "before", {1, 10});
  const ValueId step =
      net.add("DEQUANTIZE", {net.weights({1, 10}, {DType::kFloat16})}, "k", {1, 10});
  const ValueId y = net.add("ADD", {net.add("ADD", {x, before}, "a", {1, 10}), step}, "y", {1, 10});
  net.builder.add_node("ASSIGN_VARIABLE", {handle, y}, {});
  const Model model(net.finish({y}));
  const Target target = spec("unlisted: {runs: alone}\nquantizes_to: int8\nmemory: {ram: 159}");
  const Assessment assessment = assess("m", model.layers, target);
  CHECK(ram_bytes(assessment) == 120);
  CHECK(assessment.footprint.state_bytes == 40);
  CHECK(flash_bytes(assessment) == 20);
  CHECK(memory_trouble(assessment) != nullptr);
}

TEST_CASE("a model that is larger than its board has an error where the most is needed") {
  const std::string text =
      fmt::format("(int8[10] x) => (y) {{ {} a = Add(x, k)  y = Concat<axis = 0>(a, a) }}",
                  ones("k", "int8", "10"));
  CHECK(on_board(text, "memory: {ram: 30, flash: 10}").findings().empty());
  CHECK(on_board(text, "memory: {ram: 29, flash: 9}").findings() == "memory.flash@a memory.ram@y");
  CHECK(on_board(text, "memory: {ram: 39, weights: ram}").findings() == "memory.ram@y");
}

}  // namespace opfit
