// Uses the installed header and the shared library alone, as a program does.
#include <doctest/doctest.h>
#include <opfit/opfit.h>

#include <cstdlib>
#include <fstream>
#include <thread>

namespace opfit {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;
using Floats = std::vector<float>;
using Tensors = std::vector<Tensor>;

constexpr const char* kPlan = R"({"schema": 1, "inputs": ["x"], "outputs": ["y", "x", "c"],
 "subgraphs": [
  {"id": 0, "placement": "fallback", "file": "0.onnxtxt", "inputs": ["x"], "outputs": ["q"]},
  {"id": 1, "placement": "target", "file": "1.onnxtxt", "inputs": ["q"], "outputs": ["t"]},
  {"id": 2, "placement": "fallback", "file": "2.onnxtxt", "inputs": ["t", "x"], "outputs": ["y", "c"]}],
 "tensors": [
  {"name": "x", "type": "float32", "shape": ["n", 2], "scale": null, "zero_point": null},
  {"name": "q", "type": "int8", "shape": ["n", 2], "scale": 0.5, "zero_point": 1},
  {"name": "t", "type": "float32", "shape": ["n", 2], "scale": null, "zero_point": null}]})";

// y = x - dequantize(quantize(x)) * 10 + c, with the multiplication on the target.
class PlanFolder {
 public:
  PlanFolder() {
    std::string pattern = fs::temp_directory_path() / "opfit tést XXXXXX";
    REQUIRE(::mkdtemp(pattern.data()) != nullptr);
    path = pattern;
    std::ofstream(path / "plan.json") << kPlan;
    write("0.onnxtxt", R"((float[n,2] x) => (int8[n,2] q) <float s = {0.5}, int8 z = {1}> {
      q = QuantizeLinear(x, s, z) })");
    write("1.onnxtxt", R"((int8[n,2] q) => (float[n,2] t) <float s = {5}, int8 z = {1}> {
      t = DequantizeLinear(q, s, z) })");
    write("2.onnxtxt", R"((float[n,2] t, float[n,2] x) => (float[n,2] y, float[2] c)
      <float[2] c = {100, 200}> { d = Sub(x, t)  y = Add(d, c) })");
  }
  PlanFolder(const PlanFolder&) = delete;
  PlanFolder& operator=(const PlanFolder&) = delete;
  ~PlanFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path write(const char* name, const char* graph) const {
    std::ofstream(path / name) << R"(<ir_version: 10, opset_import: ["" : 17]> g )" << graph;
    return path / name;
  }

  fs::path path;
};

Tensor rows(const Floats& values) {
  return {ElementType::kFloat32,
          {std::ssize(values) / 2, 2},
          values.data(),
          values.size() * sizeof(float)};
}

Floats floats(const Tensor& tensor) {
  return {tensor.values<float>(), tensor.values<float>() + tensor.size()};
}

template <class Work>
std::string error_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return std::string(error.what()) + " | " + error.hint();
  }
  return "no error";
}

}  // namespace

TEST_CASE("with no callback the target's pieces run on the CPU, and the runner says so") {
  const PlanFolder plan;
  Runner runner(plan.path);
  CHECK(runner.target_pieces_on_cpu() == 1);
  CHECK(floats(runner.run({rows({1, 2})})[0]) == Floats{91, 182});
  CHECK(floats(runner.run({rows({1, 2, 3, 4})})[0]) == Floats{91, 182, 73, 164});
}

TEST_CASE("the callback gets the target's pieces alone, whose files need not be there") {
  const PlanFolder plan;
  fs::remove(plan.path / "1.onnxtxt");
  std::vector<std::size_t> called;
  Runner first(plan.path / "plan.json", [&](const Piece& piece, const Tensors& inputs) {
    called.push_back(piece.id());
    const auto* stored = inputs.at(0).values<std::int8_t>();
    return Tensors{rows({static_cast<float>(stored[0]), static_cast<float>(stored[1])})};
  });
  Runner moved = std::move(first);
  CHECK(moved.target_pieces_on_cpu() == 0);
  CHECK(floats(moved.run({rows({1, 2})})[0]) == Floats{98, 197});
  CHECK(called == std::vector<std::size_t>{1});
  CHECK(error_of([&] { Runner(plan.path); }) == Contains("1.onnxtxt: cannot read"));
}

TEST_CASE("a piece describes its tensors, even after its runner has gone") {
  const PlanFolder plan;
  const Piece piece = Runner(plan.path).pieces().at(1);
  CHECK(piece.on_target());
  CHECK(piece.file() == plan.path / "1.onnxtxt");
  const Port& input = piece.inputs().at(0);
  CHECK(input.name() == "q");
  CHECK(input.type() == ElementType::kInt8);
  CHECK(input.shape() == Shape{-1, 2});
  CHECK(input.scales() == std::vector{0.5});
  CHECK(input.zero_points() == std::vector<std::int64_t>{1});
  CHECK(piece.outputs().at(0).scales().empty());
}

TEST_CASE("what a callback returns is checked, and the runner survives it") {
  const PlanFolder plan;
  Tensors results;
  Runner runner(plan.path, [&](const Piece&, const Tensors&) { return results; });
  const auto refusal = [&](Tensors returned) {
    results = std::move(returned);
    return error_of([&] { runner.run({rows({1, 2})}); });
  };
  CHECK(refusal({}) == Contains("1.onnxtxt: the callback returned 0 tensors, but the piece has 1"));
  CHECK(refusal({rows({1, 2}), rows({1, 2})}) == Contains("returned 2 tensors"));
  CHECK(refusal({Tensor()}) == Contains("returned nothing for output 0 ('t')"));
  CHECK(refusal({Tensor(ElementType::kInt8, {1, 2})}) ==
        Contains("returned int8[1, 2] for output 0 ('t'), but the plan needs float32[1, 2]"));
  CHECK(refusal({rows({1, 2, 3, 4})}) == Contains("returned float32[2, 2] for output 0"));
  CHECK(refusal({Tensor(ElementType::kFloat32, {2, 1})}) == Contains("Return 't' float32[1, 2]"));
  CHECK(refusal({Tensor::sequence({})}) == Contains("returned a sequence"));
  CHECK(refusal({rows({1, 2})}) == "no error");
}

TEST_CASE("a plan with a misspelt word is refused, not run another way") {
  const PlanFolder plan;
  const auto refusal = [&](const std::string& word, const char* misspelt) {
    std::string text = kPlan;
    std::ofstream(plan.path / "plan.json") << text.replace(text.find(word), word.size(), misspelt);
    return error_of([&] { Runner(plan.path); });
  };
  CHECK(refusal("target", "taget") == Contains("placement must be 'target' or 'fallback'"));
  CHECK(refusal("int8", "i8") == Contains("the unknown type 'i8'"));
  CHECK(refusal(R"(["y", "x")", R"(["z", "x")") == Contains("needs 'z', which nothing before it"));
}

TEST_CASE("a callback's own exception comes out unchanged") {
  struct DeviceLost {};
  const PlanFolder plan;
  Runner runner(plan.path, [](const Piece&, const Tensors&) -> Tensors { throw DeviceLost(); });
  CHECK_THROWS_AS(runner.run({rows({1, 2})}), DeviceLost);
}

TEST_CASE("a wrong argument is an Error that says what is expected") {
  const PlanFolder plan;
  Runner runner(plan.path);
  CHECK(error_of([&] { runner.run({}); }) == Contains("The model takes 'x' float32[n, 2]."));
  CHECK(error_of([&] { runner.run({Tensor(ElementType::kFloat64, {1, 2})}); }) ==
        Contains("input 0 ('x') is float64[1, 2], but the model expects float32[n, 2]"));
  CHECK(error_of([&] { Runner(plan.path, {}, -1); }) == Contains("cannot use -1 threads"));
  CHECK(error_of([] { Runner("a\x1b[2J"); }) == Contains(R"(a\x1b[2J: cannot read)"));
  CHECK(error_of([] { Tensor(ElementType::kInt8, {-1, 2}); }) == Contains("the shape -1x2"));
  CHECK(error_of([] { Tensor(ElementType{200}, {1}); }) == Contains("cannot compute with"));
  CHECK(error_of([] { Tensor(ElementType::kInt16, {2}, "ab", 2); }) == Contains("takes 4 bytes"));
  CHECK(error_of([] { rows({1, 2}).values<int>(); }) == Contains("was read as int32"));
}

TEST_CASE("writing to one tensor changes no other, and no later run") {
  const PlanFolder plan;
  Runner runner(plan.path);
  Tensors inputs{rows({1, 2})};
  Tensors first = runner.run(inputs);
  const Tensor copy = first[0];
  first[2].mutable_values<float>()[0] = 0;
  inputs[0].mutable_values<float>()[0] = 3;
  CHECK(floats(first[1]) == Floats{1, 2});
  CHECK(floats(runner.run(inputs)[0]) == Floats{73, 182});
  CHECK(floats(first[0]) == Floats{91, 182});
  first[0].mutable_values<float>()[0] = 0;
  runner = Runner(plan.path);
  CHECK(floats(copy) == Floats{91, 182});
}

TEST_CASE("a tensor that nothing else holds is refilled in place") {
  const PlanFolder plan;
  Runner runner(plan.path);
  Tensors inputs{rows({1, 2})};
  const void* before = inputs[0].data();
  runner.run(inputs);
  CHECK(inputs[0].mutable_data() == before);
}

TEST_CASE("a model runs as one piece, and may take and give a sequence") {
  const PlanFolder plan;
  Runner runner(plan.write("m.onnxtxt", "(seq(float[1,2]) s) => (r) { r = Identity(s) }"));
  CHECK(runner.pieces().size() == 1);
  const Tensor result = runner.run({Tensor::sequence({rows({1, 2}), rows({3, 4})})}).at(0);
  REQUIRE(result.is_sequence());
  CHECK(floats(result.items().at(1)) == Floats{3, 4});
}

TEST_CASE("separate runners load and run at once") {
  const PlanFolder plan;
  std::vector<Floats> results(4);
  std::vector<std::jthread> threads;
  threads.reserve(results.size());
  for (Floats& result : results) {
    threads.emplace_back([&] { result = floats(Runner(plan.path, {}, 2).run({rows({1, 2})})[0]); });
  }
  threads.clear();
  CHECK(results == std::vector(4, Floats{91, 182}));
}

TEST_CASE("every element type keeps ONNX's number") {
  using enum ElementType;
  std::string names;
  for (const ElementType type : {kFloat32, kUint8, kInt8, kUint16, kInt16, kInt32, kInt64, kBool,
                                 kFloat16, kFloat64, kUint32, kUint64, kBfloat16}) {
    names += to_string(Tensor(type, {}).type()) + " ";
  }
  CHECK(names ==
        "float32 uint8 int8 uint16 int16 int32 int64 bool float16 float64 uint32 uint64 bfloat16 ");
}

}  // namespace opfit
