#include <doctest/doctest.h>

#include "cli/command.h"
#include "core/model/load.h"
#include "partition/pieces/runner.h"
#include "support/tflite_models.h"

namespace opfit {
namespace {

constexpr const char* kMicroNpu = "ethos-u55-128";

std::string severity_of(const nlohmann::json& result, const std::string& rule) {
  for (const nlohmann::json& finding : result.at("findings")) {
    if (finding.at("rule") == rule) return finding.at("severity");
  }
  return "none";
}

}  // namespace

TEST_CASE("a TFLite report lists the file's operators, and a custom one runs on the fallback") {
  const Scratch scratch;
  const std::string model = scratch.write("m.tflite", file_of(tflite_classifier(true)));
  const nlohmann::json result = inspected(model, kMicroNpu);
  CHECK(result["nodes"][1]["op"] == "CONV_2D");
  CHECK(result["nodes"][1]["placement"] == "target");
  CHECK(result["nodes"][2]["op"] == "Warp");
  CHECK(result["nodes"][2]["placement"] == "fallback");
  CHECK(severity_of(result, "op.custom") == "warning");
  CHECK(refusal({"run", model}).find("Warp") != std::string::npos);
}

TEST_CASE("a tool that takes ONNX is not asked about what a conversion writes otherwise") {
  TfliteSketch net;
  const TfliteForm form = int8_form(1);
  Attributes window = window_options(2);
  window.emplace_back("filter_height", std::int64_t{1});
  window.emplace_back("filter_width", std::int64_t{1});
  const ValueId x = net.input("x", {1, 4, 4, 2}, form);
  const ValueId pooled = net.add("MAX_POOL_2D", {x}, "pooled", {1, 2, 2, 2}, form, window);
  const Scratch scratch;
  const std::string model = scratch.write(
      "m.tflite", file_of(net.finish({net.add("RSQRT", {pooled}, "y", {1, 2, 2, 2}, form)})));
  const nlohmann::json result = inspected(model, "rpi5-aidge");
  for (const nlohmann::json& node : result.at("nodes")) CHECK(node.at("placement") == "target");
}

TEST_CASE("each format of report takes a TFLite model with state or a loop") {
  const Scratch scratch;
  for (const Graph& graph : {tflite_accumulator(), tflite_loop()}) {
    const std::string model = scratch.write("m.tflite", file_of(graph));
    for (const char* format : {"text", "json", "markdown", "html", "dot"}) {
      CHECK_FALSE(output_of({"inspect", model, "-t", kMicroNpu, "--format", format}).empty());
    }
  }
}

TEST_CASE("a compiled model is told from one that is yet to be compiled") {
  TfliteSketch net;
  const ValueId x = net.input("x", {1, 4}, int8_form(1));
  const ValueId arena = net.tensor("arena", {64}, {DType::kUint8});
  const Scratch scratch;
  const std::string model = scratch.write(
      "m.tflite", file_of(net.finish({net.add("ethos-u", {arena, x}, "y", {1, 4}, int8_form(1))})));
  CHECK(severity_of(inspected(model, kDpu), "model.compiled") == "error");
  CHECK(output_of({"inspect", model, "-t", kMicroNpu}).find("Vela") != std::string::npos);
}

TEST_CASE("the pieces of a TFLite model are TFLite, with its formats at their ends") {
  const Scratch scratch;
  const std::string model = scratch.write("m.tflite", file_of(tflite_classifier(true)));
  output_of({"partition", model, "-t", kMicroNpu, "-o", scratch.path("plan")});
  const Graph custom = load_model(scratch.path("plan/01_fallback.tflite"));
  REQUIRE(custom.nodes().size() == 1);
  CHECK(custom.value(custom.inputs()[0]).quantization->zero_points == Shape{-3});
  CHECK(tflite::custom_settings(custom.node(0))->size() == 1);
}

TEST_CASE("a model with variables has a whole time, which a limit can hold") {
  const Scratch scratch;
  const std::string model = scratch.write("m.tflite", file_of(tflite_accumulator()));
  for (const char* target : {kMicroNpu, "ethos-u85-256"})
    CHECK(opfit_with({"check", model, "-t", target, "--max-estimated-ms", "10"}).code == 0);
}

TEST_CASE("writing a variable is not post-processing to cut off") {
  TfliteSketch net;
  const TfliteForm form = int8_form(1);
  const ValueId x = net.input("x", {1, 4}, form);
  const ValueId y =
      net.add("FULLY_CONNECTED", {x, net.weights({4, 4}, form), kAbsent}, "y", {1, 4}, form);
  net.builder.add_node("ASSIGN_VARIABLE", {net.variable_handle("last"), y}, {});
  const Scratch scratch;
  const std::string model = scratch.write("m.tflite", file_of(net.finish({y})));
  CHECK(output_of({"inspect", model, "-t", kMicroNpu}).find("--outputs") == std::string::npos);
}

TEST_CASE("the pieces of a model with variables give its results, run after run") {
  const Scratch scratch;
  const std::string model = scratch.write("m.tflite", file_of(tflite_accumulator()));
  CHECK(output_of({"partition", model, "-t", kMicroNpu, "-o", scratch.path("plan")})
            .find("Several pieces keep state") != std::string::npos);
  Runner whole(model);
  Runner pieces(scratch.path("plan"));
  CHECK(pieces.pieces().size() > 1);
  const std::vector<Tensor> x{Tensor::of<std::int8_t>({1, 2, 2, 1}, {1, 1, 1, 1})};
  for (const std::int64_t run : {1, 2, 3}) {
    const Shape expected{run, 3 + run, 6 + run, 2 + run};
    CHECK(whole.run(x)[0].to_integers() == expected);
    CHECK(pieces.run(x)[0].to_integers() == expected);
  }
}

}  // namespace opfit
