#include <doctest/doctest.h>

#include <cstring>

#include "core/model/formats.h"
#include "core/model/load.h"
#include "core/model/tflite/heading.h"
#include "core/model/tflite/sparsity.h"
#include "support/scratch.h"
#include "support/tflite_models.h"

namespace opfit {
namespace {

using doctest::Contains;

Graph read_back(std::string bytes) { return tflite::read(shared(std::move(bytes))); }

std::string tflite_operators(const Graph& graph) {
  std::string text;
  for (const Node& node : graph.nodes()) text += (text.empty() ? "" : " ") + node.op;
  return text;
}

const Value& value_named(const Graph& graph, std::string_view name) {
  REQUIRE(graph.find_value(name) != kAbsent);
  return graph.value(graph.find_value(name));
}

// A graph whose one output is that constant.
Graph holding(Value constant) {
  tflite::Builder builder;
  const ValueId id = builder.add(std::move(constant));
  return std::move(builder).finish({}, {id});
}

std::string zip_number(std::uint32_t number, std::size_t bytes) {
  return {reinterpret_cast<const char*>(&number), bytes};
}

// One empty file, in an archive that starts at `offset`.
std::string zip_at(std::size_t offset) {
  const std::string file = "PK\x03\x04" + std::string(22, '\0') + zip_number(1, 4) + "a";
  const std::string directory = "PK\x01\x02" + std::string(24, '\0') + zip_number(1, 2) +
                                std::string(12, '\0') + zip_number(offset, 4) + "a";
  return file + directory + "PK\x05\x06" + std::string(4, '\0') + zip_number(0x10001, 4) +
         zip_number(directory.size(), 4) + zip_number(offset + file.size(), 4) + zip_number(0, 2);
}

}  // namespace

TEST_CASE("a TFLite file reads as the graph that was written, and writes the same bytes again") {
  for (const Graph& graph : tflite_models()) {
    const std::string bytes = file_of(graph);
    const Graph again = read_back(bytes);
    CHECK(tflite_operators(again) == tflite_operators(graph));
    CHECK(again.file_nodes().size() == graph.nodes().size());
    CHECK(file_of(again) == bytes);
  }
}

TEST_CASE("a TFLite node has the file's options, formats and version") {
  const Scratch scratch;
  const Graph graph = load_model(scratch.write("any name", file_of(tflite_classifier(true))));
  const Node& conv = graph.node(1);
  CHECK(conv.name == "conv");
  CHECK(conv.opset == 3);
  CHECK(conv.integer("stride_h", 0) == 2);
  CHECK(conv.integer("dilation_w_factor", 0) == 1);
  CHECK(tflite::fused_activation(conv) == "RELU6");
  CHECK(conv.stated->inputs[1].quantization->scales.size() == 4);
  CHECK(graph.value(value_named(graph, "x").zero_point).stored->read().to_integers() == Shape{-3});
  CHECK(value_named(graph, "x").open_axes == 1);
  CHECK(graph.node(5).input(2) == kAbsent);
  CHECK(graph.node(2).domain == tflite::kCustom);
  CHECK(std::get<float>(tflite::custom_settings(graph.node(2))->at(0).second) == 0.5F);
}

TEST_CASE("weights are aligned, inside the FlatBuffer or after it") {
  const Graph graph = tflite_classifier();
  for (const std::size_t most_inside : {std::size_t{0}, kMostBytesInOneFile}) {
    std::ostringstream out;
    tflite::write(out, graph, most_inside);
    const Graph again = read_back(out.str());
    const StoredTensor& filters = *again.value(again.node(1).input(1)).stored;
    CHECK((filters.mapped.data() - again.heading().file.bytes.data()) % 16 == 0);
    CHECK(file_of(again) == file_of(graph));
    if (most_inside == 0)
      CHECK(error_of([&] { read_back(out.str().substr(0, out.str().size() - 1)); }) ==
            Contains("past the end"));
  }
}

TEST_CASE("missing and repeated names are made to differ, and an output keeps its own") {
  TfliteSketch net;
  const ValueId inner = net.add("RELU", {net.input("", {2})}, "y", {2});
  const Graph graph = net.finish({net.add("TANH", {inner}, "y", {2})});
  CHECK(graph.value(graph.inputs()[0]).name == "tensor_0");
  CHECK(graph.value(inner).name == "y_2");
  CHECK(graph.node(0).name == "y");
  CHECK(graph.value(graph.outputs()[0]).name == "y");
}

TEST_CASE("a compiled operator may work in scratch memory, and list a variable as its result") {
  TfliteSketch net;
  const ValueId state = net.tensor("state", {4});
  net.builder.value(state).storage = Storage::kVariable;
  const ValueId y = net.tensor("y", {4});
  net.builder.add_node("compiled", {net.tensor("arena", {64}), state}, {state, y});
  const Graph graph = read_back(file_of(net.finish({y})));
  CHECK(value_named(graph, "arena").storage == Storage::kScratch);
  CHECK(value_named(graph, "state").storage == Storage::kVariable);
  CHECK(graph.node(0).has_state);
}

TEST_CASE("sparse weights read as dense ones") {
  // Of a 4x4 matrix in blocks of 1x2, it holds those at (0, 1), (2, 0) and (2, 1).
  tflite::Sparsity sparsity{
      {0, 1, 2}, {1}, {{true, 4}, {false, 0, {0, 1, 1, 3, 3}, {1, 0, 1}}, {true, 2}}};
  const auto written = [&] {
    StoredTensor stored = StoredTensor::of(Tensor::of<float>({6}, {1, 2, 3, 4, 5, 6}));
    stored.shape = {4, 4};
    stored.sparsity = std::make_shared<const tflite::Sparsity>(sparsity);
    return file_of(holding({.name = "w", .stored = stored}));
  };
  CHECK(value_named(read_back(written()), "w").stored->read().to_integers() ==
        Shape{0, 0, 1, 2, 0, 0, 0, 0, 3, 4, 5, 6, 0, 0, 0, 0});
  sparsity.levels[1].indices[0] = 2;
  CHECK(error_of([&] { read_back(written()); }) == Contains("tensor 'w': its sparse layout"));
}

TEST_CASE("int4 weights keep their elements and the scales of their blocks") {
  Tensor elements(DType::kInt4, {1, 4});
  std::ranges::copy(std::vector<std::int8_t>{-8, 7, -1, 2},
                    elements.mutable_values<std::int8_t>().begin());
  const auto blocks = std::make_shared<const Quantization>(Quantization{{0.5F, 2}, {0, 0}, 1, 2});
  const Graph graph = read_back(file_of(
      holding({.name = "w", .stored = StoredTensor::of(elements), .quantization = blocks})));
  const Value& weights = value_named(graph, "w");
  CHECK(weights.stored->mapped.size() == 2);
  CHECK(weights.stored->read().to_integers() == Shape{-8, 7, -1, 2});
  CHECK(*weights.quantization == *blocks);
}

TEST_CASE("associated files follow an edited model, at their new offset") {
  const std::string plain = file_of(tflite_classifier());
  const Graph graph = read_back(plain + zip_at(plain.size()));
  const Edit cut{.outputs = {{"conv", {}}}};
  const std::string shorter = file_of(edited(read_back(plain), cut));
  CHECK(file_of(edited(graph, cut)) == shorter + zip_at(shorter.size()));
}

TEST_CASE("an edit replaces a tensor, and keeps the operators on variables in their order") {
  const Graph graph = tflite_accumulator();
  const Graph changed = edited(graph, {.nodes = {{.op = "SUB",
                                                  .domain = "tflite",
                                                  .inputs = {"before", "x"},
                                                  .outputs = {"y"},
                                                  .like = &graph.node(5)}}});
  CHECK(tflite_operators(changed) ==
        "CALL_ONCE VAR_HANDLE READ_VARIABLE VAR_HANDLE ASSIGN_VARIABLE SUB ASSIGN_VARIABLE");
  CHECK(changed.node(5).origin->op == "ADD");
  CHECK(value_named(changed, "y").quantization != nullptr);
}

TEST_CASE("nodes read past an edit's Identity, and the signature follows the new ends") {
  const Graph changed =
      edited(tflite_classifier(),
             {.nodes = {{.op = "Identity", .inputs = {"conv"}, .outputs = {"depthwise"}}},
              .outputs = {{"mean", {}}}});
  CHECK(tflite_operators(changed) == "PAD CONV_2D MEAN");
  const tflite::SignatureDef signature = read_back(file_of(changed)).heading().signatures.at(0);
  REQUIRE(signature.outputs.size() == 1);
  CHECK(signature.outputs[0].tensor == "mean");
}

TEST_CASE("a TFLite graph that is not well-formed is refused, naming the node or the tensor") {
  const auto error = [](void (*spoil)(TfliteSketch&, ValueId)) {
    return error_of([&] {
      TfliteSketch net;
      const ValueId x = net.input("x", {1, 4});
      spoil(net, x);
      net.finish({x});
    });
  };
  CHECK(error([](TfliteSketch& net, ValueId) {
          net.add("RELU", {net.tensor("ghost", {1})}, "y", {1});
        }) == Contains("node 0 'y' (RELU): it reads 'ghost'"));
  CHECK(error([](TfliteSketch& net, ValueId x) { net.builder.add_node("RELU", {x}, {x}); }) ==
        Contains("it writes 'x'"));
  CHECK(error([](TfliteSketch& net, ValueId x) {
          net.add("ADD", {x, x}, "y", {1, 4}, {}, {{"axis", 0.5F}});
        }) == Contains("ADD has no option 'axis'"));
  CHECK(error([](TfliteSketch& net, ValueId) {
          net.weights({3}, {DType::kInt8,
                            std::make_shared<const Quantization>(Quantization{{1, 2}, {0, 0}})});
        }) == Contains("its 2 scales and 2 zero points do not fit axis 0 of int8[3]"));
}

TEST_CASE("bodies that call one body twice cannot multiply the work past the limits") {
  const auto nested = [](int depth, int calls) {
    Graph graph = TfliteSketch().finish({});
    for (int level = 0; level < depth; ++level) {
      const auto body = std::make_shared<const Graph>(graph);
      TfliteSketch net;
      for (int call = 0; call < calls; ++call)
        net.builder.add_node("CALL_ONCE", {}, {}, {{"init_subgraph_index", body}});
      graph = net.finish({});
    }
    return error_of([&] { read_back(file_of(graph)); });
  };
  CHECK(nested(16, 1) == "no error");
  CHECK(nested(17, 1) == Contains("nest over 16 deep"));
  CHECK(nested(12, 4) == Contains("over 1000000 nodes"));
}

}  // namespace opfit
