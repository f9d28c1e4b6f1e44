#include "support/models.h"
#include "support/scratch.h"

namespace opfit {
namespace {

using doctest::Contains;
using namespace std::string_literals;

std::string load_error(std::string_view bytes) {
  const Scratch scratch;
  return error_of([&] { load_model(scratch.write("m.onnx", bytes)); });
}

}  // namespace

TEST_CASE("files that are no model are told apart") {
  CHECK(load_error("") == Contains("empty"));
  CHECK(load_error("version https://git-lfs.github.com/spec/v1\n") == Contains("git lfs pull"));
  CHECK(load_error("PK\x03\x04 archive/data.pkl") == Contains("torch.onnx.export"));
  CHECK(load_error("PK\x03\x04 model.onnx") == Contains("Unpack"));
  CHECK(load_error("\x1c\0\0\0TFL3"s) == Contains("TFLite"));
  CHECK(load_error("\n<!DOCTYPE html>") == Contains("HTML"));
  CHECK(load_error("hello") == Contains("not an ONNX or TFLite model"));
  CHECK(load_error("<ir_version: 8> g (") == Contains("not valid ONNX text"));
}

TEST_CASE("a broken graph is refused, naming the node or the tensor") {
  CHECK(load_error(model_text(R"((float[2] x) => (y) { ["add"] s = Add(x, y)  y = Relu(s) })")) ==
        Contains("cycle"));
  CHECK(load_error(model_text(R"((float[2] x) => (y) { ["add"] y = Add(x, ghost) })")) ==
        Contains("node 0 'add' (Add): it reads 'ghost'"));
  CHECK(load_error(model_text("(float[2] x) => (y) { y = Relu(x)  y = Abs(x) }")) ==
        Contains("'y' is defined twice"));
  CHECK(load_error(model_text("(float[2] x) => (y) <float[3] w = {1, 2}> { y = Add(x, w) }")) ==
        Contains("tensor 'w': it holds 8 bytes"));
  CHECK(load_error(model_text("(float[2] x) => (y) { y = Relu(x) }", 999)) ==
        Contains("opset 999"));
}

TEST_CASE("a text model may have a byte-order mark, CRLF and comments") {
  const Scratch scratch;
  const std::string text =
      "\xef\xbb\xbf# note\r\n" + model_text("(float[2] x) => (y) {\r\n y = Relu(x)\r\n}\r\n");
  CHECK(load_model(scratch.write("m.txt", text)).nodes().size() == 1);
}

TEST_CASE("weights listed as inputs are not inputs, and -1 and '?' are unknown") {
  const Graph graph = parse_model(model_text(
      R"((float[2] w, float[-1, "?", N, 2] x) => (y) <float[2] w = {1, 2}> { y = Clip(x, "", w) })"));
  REQUIRE(graph.inputs().size() == 1);
  CHECK(to_string(graph.value(graph.inputs()[0]).declared) == "float32[?, ?, N, 2]");
  CHECK(graph.value(graph.inputs()[0]).declared.dims->at(1).symbol.empty());
  CHECK(graph.node(0).input(1) == kAbsent);
}

TEST_CASE("what a body captures, at any depth, is an edge") {
  const Graph graph = parse_model(model_text(R"((float[2] x, bool c) => (y) {
    y = If<then_branch = t () => (p) {
             p = If<then_branch = u () => (q) { q = Abs(late) }, else_branch = v () => (r) { r = Neg(x) }>(c) },
           else_branch = e () => (s) { s = Neg(x) }>(c)
    late = Relu(x)
  })"));
  CHECK(graph.node(1).op == "If");
  CHECK(std::ranges::count(graph.node(1).captures, graph.find_value("late")) == 1);
  CHECK(graph.node(1).captures.size() == 3);
}

TEST_CASE("a function's default attributes and its own imports survive inlining") {
  const Graph graph = parse_model(
      R"(<ir_version: 10, opset_import: ["my" : 1]> g (float[2] x) => (y) { y = my.Leaky(x) }
    <domain: "my", opset_import: ["" : 17]> Leaky <slope: float = 0.5> (p) => (q) { q = LeakyRelu<alpha: float = @slope>(p) })");
  CHECK(graph.node(0).real("alpha", 0) == 0.5F);
  CHECK(graph.node(0).opset == 17);
}

TEST_CASE("an attribute that a call leaves unset takes the nearest default") {
  const auto slope = [](std::string_view call, std::string_view outer,
                        std::string_view inner_call) {
    const Graph graph = parse_model(model_text(fmt::format(
        R"((float[2] x, bool c) => (y) {{ y = my.Outer{}(x, c) }}
      <domain: "my", opset_import: ["" : 17, "my" : 1]> Outer <{}> (p, c) => (q) {{ {} }}
      <domain: "my", opset_import: ["my" : 1]> Middle <m> (p) => (q) {{ q = my.Inner<s: float = @m>(p) }}
      <domain: "my", opset_import: ["" : 17]> Inner <s: float = 0.5> (p) => (q) {{ q = LeakyRelu<alpha: float = @s>(p) }}
      <domain: "my", overload: "steep", opset_import: ["" : 17]>
      Inner <s: float = 4.0> (p) => (q) {{ q = LeakyRelu<alpha: float = @s>(p) }})",
        call, outer, inner_call)));
    const Graph* branch = graph.node(0).body("then_branch");
    return (branch != nullptr ? *branch : graph).node(0).real("alpha", 0);
  };
  for (const char* inner_call :
       {"q = my.Inner<s: float = @g>(p)", "q = my.Middle<m: float = @g>(p)",
        "q = If<then_branch = t () => (a) { a = my.Inner<s: float = @g>(p) }, "
        "else_branch = e () => (b) { b = Neg(p) }>(c)"}) {
    CAPTURE(inner_call);
    CHECK(slope("", "g", inner_call) == 0.5F);
    CHECK(slope("", "g: float = 2.0", inner_call) == 2);
    CHECK(slope("<g = 3.0>", "g: float = 2.0", inner_call) == 3);
  }
  CHECK(slope("", "g", "q = my.Inner:steep<s: float = @g>(p)") == 4);
}

TEST_CASE("an old opset converts with open sizes and dropped operators, and is checked first") {
  const Graph graph =
      parse_model(model_text(R"((float[N,2] x) => (float[N,2] y) <float[2] b = {1, 2}> {
    a = Add<broadcast = 1>(x, b)  y = ImageScaler<scale = 2.0>(a) })",
                             6));
  CHECK(graph.node(0).attributes.empty());
  CHECK(full_operator(graph.node(1)) == "ImageScaler at opset 7");
  CHECK(load_error(model_text("(float[2] x) => (float[2] y) { a = Relu(x) }", 6)) ==
        Contains("output is 'y'"));
}

TEST_CASE("a function that calls itself is refused") {
  CHECK(load_error(model_text(R"((float[2] x) => (y) { y = my.Again(x) }
    <domain: "my", opset_import: ["my" : 1]> Again (p) => (q) { q = my.Again(p) })")) ==
        Contains("call themselves"));
}

}  // namespace opfit
