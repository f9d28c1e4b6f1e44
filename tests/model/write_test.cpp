#include "core/model/write.h"

#include <numeric>
#include <sstream>

#include "core/model/tensor_file.h"
#include "core/model/type.h"
#include "support/models.h"
#include "support/scratch.h"

namespace opfit {
namespace {

Tensor ramp() {
  Tensor tensor(DType::kFloat32, {1000});
  std::iota(tensor.mutable_values<float>().begin(), tensor.mutable_values<float>().end(), 0.0F);
  return tensor;
}

// y = Abs(Abs(x + w)), with `w` large enough to be left in its file.
std::string binary_model() {
  const Graph graph = parse_model(model_text(
      R"((float[1000] x) => (y) <float[1] w = {0}> { ["n"] s = Add(x, w)  ["n"] t = Abs(s)  y = Abs(t) })"));
  const Type type = Type::of(DType::kFloat32, {1000});
  std::ostringstream out;
  write_model(out, graph,
              {.name = "all",
               .nodes = {0, 1, 2},
               .inputs = {{graph.find_value("x"), type}},
               .outputs = {{graph.find_value("y"), type}},
               .computed = {{graph.find_value("w"), ramp()}}});
  return out.str();
}

}  // namespace

TEST_CASE("a written model loads with its weights left in the file, and can be written again") {
  const Scratch scratch;
  const Graph graph = load_model(scratch.write("a.onnx", binary_model()));
  const ValueId weights = graph.find_value("w");
  CHECK(graph.value(weights).stored->mapped.size() == 4000);

  std::ostringstream out;
  write_model(out, graph, {.name = "w", .outputs = {{weights, {}}}, .stored = {weights}});
  const Graph again = load_model(scratch.write("b.onnx", out.str()));
  CHECK(again.value(again.find_value("w")).stored->read().to_doubles() == ramp().to_doubles());
}

TEST_CASE("written nodes have unique names") {
  const Scratch scratch;
  const Graph graph = load_model(scratch.write("a.onnx", binary_model()));
  const std::set<std::string> names{graph.node(0).name, graph.node(1).name, graph.node(2).name};
  CHECK(names == std::set<std::string>{"n", "n_1", "Abs_2"});
}

TEST_CASE("a model cut off anywhere is called truncated") {
  const Scratch scratch;
  const std::string whole = binary_model();
  for (std::size_t size = 2; size < whole.size(); size += size < 300 ? 1 : 97) {
    CAPTURE(size);
    const std::string path = scratch.write("cut.onnx", whole.substr(0, size));
    CHECK(error_of([&] { load_model(path); }) == doctest::Contains("truncated"));
  }
}

TEST_CASE("tensors narrower than a byte survive a file") {
  const Scratch scratch;
  Tensor tensor(DType::kInt4, {3});
  std::ranges::copy(std::vector<std::int8_t>{-8, 7, -1},
                    tensor.mutable_values<std::int8_t>().begin());
  std::ostringstream out;
  write_tensor(out, "t", tensor);
  CHECK(read_tensor(scratch.write("t.pb", out.str())).to_integers() == Shape{-8, 7, -1});
}

TEST_CASE("a sequence survives its file, and a tensor's file is not taken for one") {
  const Scratch scratch;
  const auto written = [&](const Tensor& value) {
    std::ostringstream out;
    write_tensor(out, "value", value);
    return scratch.write("value.pb", out.str());
  };
  const Tensor item = Tensor::of<std::int64_t>({2}, {4, 5});
  const Type type = sequence_of({DType::kInt64});
  const Tensor read = read_value(written(Tensor::sequence({item, item})), type);
  REQUIRE(read.items().size() == 2);
  CHECK(read.items()[1].to_integers() == Shape{4, 5});
  CHECK_THROWS_WITH(read_value(written(item), type), "this is not an ONNX sequence");
}

}  // namespace opfit
