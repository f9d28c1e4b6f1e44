// Models whose weights are over the 2 GB that one ONNX file can hold.
#include "cli/command.h"
#include "support/models.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;
using Files = std::set<std::string>;

// Its two weights lie at either end of a sparse file, so the test writes little.
std::string write_large_model(const Scratch& scratch) {
  constexpr std::size_t kChannels = 32;
  constexpr std::size_t kFarOffset = 5'000'000'000;
  std::vector<float> weights(kChannels * kChannels);
  const std::size_t bytes = weights.size() * sizeof(float);
  std::ofstream file(scratch.path("weights.bin"), std::ios::binary);
  for (const std::size_t offset : {std::size_t{0}, kFarOffset}) {
    for (std::size_t at = 0; at < weights.size(); ++at)
      weights[at] = static_cast<float>((at + offset) % 7) / 64;
    file.seekp(static_cast<std::streamoff>(offset));
    file.write(reinterpret_cast<const char*>(weights.data()), static_cast<std::streamsize>(bytes));
  }
  return scratch.write("large.onnxtxt", model_text(fmt::format(R"(
    (float[1,32,4,4] x) => (y) <
      float[32,32,1,1] v = ["location": "weights.bin", "offset": "0", "length": "{0}"],
      float[32,32,1,1] w = ["location": "weights.bin", "offset": "{1}", "length": "{0}"]> {{
      a = Conv(x, v)  b = Erf(a)  y = Conv(b, w)
    }})",
                                                               bytes, kFarOffset)));
}

std::string result_of(const Scratch& scratch, const std::string& model) {
  output_of({"run", model, "-o", scratch.path("results")});
  return scratch.read("results/" + *scratch.list("results").begin());
}

}  // namespace

TEST_CASE("the pieces of a model of over 2 GB have data files of their own") {
  const Scratch scratch;
  const std::string model = write_large_model(scratch);
  const std::string expected = result_of(scratch, model);
  output_of({"partition", model, "-t", kDpu, "-o", scratch.path("plan")});
  CHECK(scratch.list("plan") == Files{"00_target.onnx", "00_target.onnx.data", "01_fallback.onnx",
                                      "02_target.onnx", "02_target.onnx.data", "plan.json"});
  const auto pieces = nlohmann::json::parse(scratch.read("plan/plan.json")).at("subgraphs");
  CHECK(pieces[0].at("data") == "00_target.onnx.data");
  CHECK(pieces[1].at("data").is_null());
  fs::remove(scratch.path("weights.bin"));
  CHECK(result_of(scratch, scratch.path("plan")) == expected);

  output_of({"partition", sample("mobilenet_qdq"), "-t", "rpi5", "-o", scratch.path("plan")});
  CHECK(scratch.list("plan") == Files{"00_target.onnx", "plan.json"});
}

TEST_CASE("fix gives a model of over 2 GB a data file, but never in place of its weights") {
  const Scratch scratch;
  const std::string model = write_large_model(scratch);
  const std::string expected = result_of(scratch, model);
  fs::create_symlink(scratch.path("weights.bin"), scratch.path("clash.onnx.data"));
  CHECK(refusal({"fix", model, "-t", kDpu, "-o", scratch.path("clash.onnx")}) ==
        Contains("would overwrite"));

  output_of({"fix", model, "-t", kDpu, "-o", scratch.path("out/fixed.onnx")});
  CHECK(scratch.list("out") == Files{"fixed.onnx", "fixed.onnx.data"});
  fs::remove(scratch.path("weights.bin"));
  CHECK(result_of(scratch, scratch.path("out/fixed.onnx")) == expected);
}

}  // namespace opfit
