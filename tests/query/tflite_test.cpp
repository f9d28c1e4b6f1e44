#include <doctest/doctest.h>

#include <random>

#include "core/analysis/model.h"
#include "core/base/error.h"
#include "core/model/formats.h"
#include "core/query/expression.h"
#include "core/query/parser.h"
#include "support/every_fact.h"
#include "support/tflite_models.h"

namespace opfit {
namespace {

bool holds_of(const Model& model, LayerId id, const std::string& condition) {
  const query::Scope scope{.layers = &model.layers, .self = id};
  return query::truth_of(query::parse_condition(condition, {}), scope) == query::Truth::kTrue;
}

}  // namespace

TEST_CASE("a TFLite layer answers in its twin's words, with its channels last") {
  const Model model(tflite_classifier(true));
  REQUIRE(model.layers.size() == 6);
  CHECK(holds_of(model, 0,
                 "op == 'Pad' and pads_begin == [0, 1, 0, 0] and pads_end == [0, 2, 3, 0]"));
  CHECK(holds_of(model, 0, "format == 'tflite' and layout == 'NHWC' and input.open_axes == [0]"));
  CHECK(holds_of(model, 0, "output.stated_rank == 4"));
  CHECK(holds_of(model, 1, "op == 'Conv' and written_as == 'CONV_2D' and activation == 'relu6'"));
  CHECK(holds_of(
      model, 1,
      "kernel == [3, 2] and stride == [2, 2] and pads_begin == [1, 0] and pads_end == [1, 1]"));
  CHECK(holds_of(model, 1, "in_channels == 3 and out_channels == 4 and output.spatial == [6, 5]"));
  CHECK(holds_of(model, 1,
                 "weights.scale_count == 4 and input.zero_point == -3 and macs == 120 * 18"));
  CHECK(holds_of(model, 1, "attr.auto_pad == 'SAME_UPPER' and attr.padding == 'SAME'"));
  CHECK(holds_of(model, 2, "op == 'tflite.custom.Warp' and output.type == 'int8'"));
  CHECK(holds_of(model, 3, "group == 4 and kernel == [3, 3] and macs == 120 * 9"));
  CHECK(holds_of(model, 4, "op == 'ReduceMean' and axes == [1, 2] and kernel == [6, 5]"));
  CHECK(holds_of(model, 5,
                 "op == 'Gemm' and attr.transB == 1 and in_channels == 4 and not exists(bias)"));
}

TEST_CASE("a strided slice's masks are worked out for each axis of its input") {
  TfliteSketch net;
  const ValueId x = net.input("x", {2, 4, 6});
  const Model model(net.finish(
      {net.add("STRIDED_SLICE",
               {x, net.integers({0, 0, 1}), net.integers({0, 0, 0}), net.integers({1, 1, 2})}, "y",
               {1, 2, 4, 3}, {},
               {{"new_axis_mask", std::int64_t{1}},
                {"ellipsis_mask", std::int64_t{2}},
                {"end_mask", std::int64_t{4}}})}));
  CHECK(holds_of(model, 0, "op == 'Slice' and axes == [2] and steps == [1, 1, 2]"));
}

TEST_CASE("an open axis has the file's size until a flag gives another") {
  const auto result = [](const InputSizes& sizes) {
    const Model model(tflite_classifier(), sizes);
    return to_string(model.analysis.type(model.graph.outputs()[0]));
  };
  CHECK(result({}) == "int8[1, 5]");
  CHECK(result({.dims = {{"batch", 3}}}) == "int8[3, 5]");
  CHECK(result({.shapes = {{"x", {2, 16, 16, 3}}}}) == "int8[2, 5]");
}

TEST_CASE("layers on one variable keep their order, and none is dropped") {
  const Model model(tflite_accumulator());
  REQUIRE(model.layers.size() == 7);
  CHECK(model.layers[2].after == 0);
  CHECK(model.layers[4].after == 0);
  CHECK(model.layers[5].after == kAbsent);
  CHECK(model.layers[6].after == 2);
}

TEST_CASE("a stride of 0 is the fault of its node alone") {
  TfliteSketch net;
  const ValueId x = net.input("x", {1, 4, 4, 1});
  const ValueId conv = net.add("CONV_2D", {x, net.weights({1, 1, 1, 1}), net.weights({1})}, "conv",
                               {1, 4, 4, 1}, {}, window_options(0));
  const Model model(net.finish({net.add("RELU", {conv}, "y", {1, 4, 4, 1})}));
  CHECK(model.analysis.fault(0) != nullptr);
  CHECK(model.analysis.fault(1) == nullptr);
}

TEST_CASE("a TFLite file with wrong bytes is refused, or can be judged and written") {
  constexpr int kMutants = 700;
  std::mt19937 random(18);
  for (const Graph& graph : tflite_models()) {
    const std::string sound = file_of(graph);
    int refused = 0;
    for (int mutant = 0; mutant < kMutants; ++mutant) {
      std::string bytes = sound;
      for (auto changes = 1 + (random() % 3); changes > 0; --changes) {
        const std::array<std::uint8_t, 6> values{0,   1,   2,
                                                 127, 255, static_cast<std::uint8_t>(random())};
        const std::size_t at = 8 + (random() % (bytes.size() - 8));
        bytes[at] = static_cast<char>(values[random() % values.size()]);
      }
      try {
        const Model model(tflite::read(shared(std::move(bytes))));
        ask_about_layers(model.layers);
        file_of(model.graph);
      } catch (const Error&) {
        ++refused;
      }
    }
    CHECK(refused > kMutants / 10);
    CHECK(refused < kMutants * 19 / 20);
  }
}

}  // namespace opfit
