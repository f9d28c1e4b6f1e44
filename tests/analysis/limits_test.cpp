#include "core/analysis/macs.h"
#include "support/analysed.h"
#include "support/capped.h"
#include "support/scratch.h"

namespace opfit {
namespace {

using doctest::Contains;

// `step` once for each of 1 to `count`, which is {1} in it; {0} is the number before.
std::string steps(int count, std::string_view step) {
  std::string text;
  for (int at = 1; at <= count; ++at) text += fmt::format(fmt::runtime(step), at - 1, at) + "\n";
  return text;
}

std::string fault_in(const std::string& graph, std::string_view name = "y") {
  const Analysed model(graph);
  return model.fault(name) != nullptr ? model.fault(name)->detail : "no fault";
}

// The type of a tensor whose one extent is the largest element of the float constant `c`.
std::string type_sized_by(const std::string& nodes) {
  return Analysed("() => (y) <int64[1] one = {1}> {" + nodes + R"(
    top = ReduceMax<keepdims = 0>(c)  size = Cast<to = 7>(top)  dims = Reshape(size, one)
    y = ConstantOfShape(dims) })")
      .type("y");
}

}  // namespace

TEST_CASE("an input whose elements cannot be counted is refused, unless a flag shrinks it") {
  const std::string vast = "(float[4294967296, 4294967296] x) => (y) { y = Relu(x) }";
  CHECK(error_of([&] { Analysed{vast}; }) == Contains("the input 'x' is [4294967296, 4294967296]"));
  CHECK(Analysed(vast, {.shapes = {{"x", {2, 3}}}}).type("y") == "float32[2, 3]");
  CHECK(error_of([] {
          Analysed("(float[N, N] x) => (y) { y = Relu(x) }", {.dims = {{"N", INT64_MAX}}});
        }) == Contains("too many elements"));
}

TEST_CASE("a size that overflows is its node's fault, and a large one is exact") {
  CHECK(fault_in("(float[4294967296, 1] a, float[4294967296] b) => (y) { y = Add(a, b) }") ==
        Contains("too many elements"));
  CHECK(fault_in("(float[4] x) => (y) <int64[1] r = {4611686018427387905}> { y = Tile(x, r) }") ==
        Contains("overflows"));
  CHECK(fault_in(R"((float[4] x) => (y) <int64[2] p = {9223372036854775807, 9223372036854775807}> {
    y = Pad(x, p) })") == Contains("overflows"));
  CHECK(Analysed("(float[4294967297] x) => (y) { y = Concat<axis = -1>(x, x) }").type("y") ==
        "float32[8589934594]");
  const Analysed product("(float[134217728, 134217728] x) => (y) { y = MatMul(x, x) }");
  CHECK(count_macs(product.layers, product.layer("y")) == 0x1p81);
}

TEST_CASE_FIXTURE(Cap, "no node makes more than 64 axes") {
  const std::string doubling =
      "(int64[1, 1] t0) => (t40) {" + steps(40, "t{1} = Gather(t{0}, t{0})") + "}";
  CHECK(fault_in(doubling, "t5") == "no fault");
  CHECK(fault_in(doubling, "t6") == "its result has 65 axes, and the limit is 64");
  for (const char* node : {"Expand(x, s)", "Reshape(x, s)", "ConstantOfShape(s)"}) {
    CHECK(fault_in(fmt::format("(float[1] x, int64[4000000000] s) => (y) {{ y = {} }}", node)) ==
          "it asks for 4000000000 axes, and the limit is 64");
  }
}

TEST_CASE_FIXTURE(Cap, "nested loops whose state grows do not double the work at each level") {
  constexpr int kSteps = kIsSanitized ? 10 : 1000;
  std::string nodes =
      steps(kSteps, "t{1} = Abs(t{0})") + fmt::format("out = Concat<axis = 0>(t0, t{})", kSteps);
  for (int level = 0; level < 16; ++level) {
    nodes = fmt::format(R"(start = Constant<value = float[1] {{1}}>()
      grown = Loop("", "", start) <body = b (int64 i, bool c, float[] t0) => (c, out) {{ {} }}>
      out = Concat<axis = 0>(t0, grown))",
                        nodes);
  }
  const Analysed model("(float[1] t0) => (out) {" + nodes + "}");
  CHECK(model.fault("grown") == nullptr);
  CHECK(model.type("grown") == "float32[?]");
}

TEST_CASE_FIXTURE(Cap, "a shape is unknown if one step towards it is too large or too slow") {
  CHECK(type_sized_by(ones("c", "float", "64, 64")) == "float32[1]");
  CHECK(type_sized_by(ones("c", "float", "2048, 2049")) == "float32[?]");
  CHECK(type_sized_by(ones("a", "float", "32, 32") + "c = MatMul(a, a)") == "float32[32]");
  CHECK(type_sized_by(ones("a", "float", "1, 1, 1000000") +
                      "c = Conv<pads = [999999, 999999]>(a, a)") == "float32[?]");
}

TEST_CASE_FIXTURE(Cap, "constants are bounded in total, and small ones fold regardless" *
                           doctest::skip(kIsSanitized)) {
  const auto chain = [](int length) {
    return ones("t0", "float", "2048, 2048") + steps(length, "t{1} = Abs(t{0})") +
           fmt::format("c = Identity(t{})", length);
  };
  CHECK(type_sized_by(chain(4)) == "float32[1]");
  CHECK(type_sized_by(chain(30)) == "float32[?]");

  const Analysed many("(float[6] x) => (y) <int64[2] dims = {2, -3}> {" +
                      ones("mask", "bool", "4000000") + steps(2000, "t{1} = NonZero(mask)") +
                      "wanted = Abs(dims)  y = Reshape(x, wanted) }");
  CHECK(many.type("t1") == "int64[1, 4000000]");
  CHECK(many.type("t2000") == "int64[1, ?]");
  CHECK(many.type("y") == "float32[2, 3]");
}

TEST_CASE_FIXTURE(Cap, "a graph of 100,000 nodes is well within the limits" *
                           doctest::skip(kIsSanitized)) {
  const Analysed model("(float[2, 3] t0) => (t50000) {" +
                       steps(50'000, "s{1} = Shape(t{0})  t{1} = Reshape(t{0}, s{1})") + "}");
  CHECK(model.type("t50000") == "float32[2, 3]");
  CHECK(model.layers.size() == 50'000);
}

TEST_CASE_FIXTURE(Cap, "small results that take vast work are not computed") {
  const auto is_computed = [](const std::string& nodes) {
    const Analysed model("() => (y) <float[0,1] none = {}> {" + nodes + "}");
    return model.analysis.constants()
        .find(model.graph.find_value("y"), kMostFoldedElements)
        .has_value();
  };
  const auto padded = [](int by) {
    return fmt::format("pads = Constant<value = int64[4] {{0, 0, 0, {}}}>()  y = Pad(none, pads)",
                       by);
  };
  CHECK(is_computed(padded(2)));
  CHECK_FALSE(is_computed(padded(2'000'000'000)));
  const std::string counted = "items = SplitToSequence(x)  y = SequenceLength(items)";
  CHECK(is_computed(ones("x", "float", "40") + counted));
  CHECK_FALSE(is_computed(ones("x", "float", "4000000") + counted));
}

TEST_CASE_FIXTURE(Cap, "a Split into billions is a fault") {
  const Analysed model("(float[4] x) => (y) { y = Split<num_outputs = 4000000000>(x) }", {}, 18);
  REQUIRE(model.fault("y") != nullptr);
  CHECK(model.fault("y")->detail == Contains("num_outputs is 4000000000"));
}

TEST_CASE("a constant that is refused is unknown, and one that memory fails is an error") {
  if (kIsSanitized) return;  // its allocator ends the process instead
  const Analysed model(R"(() => (y, vast) <int64[2] pair = {1, 2}, int64 far = {5},
                                           int64[2] dims = {8388608, 8388608}> {
    y = Gather(pair, far)  vast = ConstantOfShape(dims) })");
  const auto find = [&](std::string_view name) {
    return model.analysis.constants().find(model.graph.find_value(name), INT64_MAX);
  };
  CHECK_FALSE(find("y"));
  CHECK(error_of([&] { find("vast"); }) == Contains("does not fit in memory"));
}

}  // namespace opfit
