// Every later release must pass these on the baseline that 4f49b17 wrote, as it is.
#include "cli/project.h"

namespace opfit {
namespace {

using doctest::Contains;

class ReleasedBaseline : public Project {
 public:
  ReleasedBaseline() { std::filesystem::copy(source_file("tests/stored/4f49b17/baseline"), "."); }

  void change(const std::string& name, std::string_view before, std::string_view after) const {
    std::string text = read(name);
    REQUIRE(text.find(before) != std::string::npos);
    write(name, text.replace(text.find(before), before.size(), after));
  }

  // The lines of one record, by those that it starts with.
  std::string record(std::string_view model, std::string_view target) const {
    const std::string text = read("opfit-baseline.json");
    const std::size_t start =
        text.find(fmt::format("{{\"model\": \"{}\",\n \"target\": \"{}\"", model, target));
    REQUIRE(start != std::string::npos);
    return text.substr(start, text.find("}]}", start) - start);
  }
};

}  // namespace

TEST_CASE("a released baseline excuses all that it did, though it lists one rule for a layer") {
  const ReleasedBaseline files;
  const std::string text = check(0);
  CHECK(text == Contains("(4 passed, 0 failed)"));
  CHECK(text.find("warned") == std::string::npos);
  files.change("split.onnxtxt", "<dilations = [2, 2]>",
               "<pads = [0, 0, 0, 0], dilations = [2, 2]>");
  files.change("split.onnxtxt", "/neck/Tanh", "Tanh_7");
  check(0);
  std::filesystem::remove("opfit-baseline.json");
  CHECK(check(1) == Contains("(0 passed, 4 failed)"));
}

TEST_CASE("a released baseline fails a new refusal, and another rule at a known layer") {
  const ReleasedBaseline files;
  files.change("split.onnxtxt", "Tanh(c)", "Erf(c)");
  CHECK(check(1) == Contains("(2 passed, 2 failed)"));
  files.change("split.onnxtxt", "Erf(c)", "Tanh(c)");
  files.change("split.onnxtxt", "<dilations = [2, 2]>(a, square)", "<strides = [2, 2]>(a, point)");
  CHECK(check(1) == Contains("failed conv.stride: new at"));
}

TEST_CASE("a released baseline follows a renamed model and a fixed batch, but no other model") {
  const ReleasedBaseline files;
  std::filesystem::rename("split.onnxtxt", "v2.onnxtxt");
  check(0);
  files.change("opfit.yaml", "dims: {batch: 1}\n", "");
  files.change("v2.onnxtxt", "batch", "1");
  check(0);
  files.change("v2.onnxtxt", "8,8", "9,9");
  CHECK(check(1) == Contains("the baseline has no record of this"));
}

TEST_CASE("an update of a released baseline leaves the records of others as they are") {
  const ReleasedBaseline files;
  const auto others = [&] {
    return files.record("split.onnxtxt", "chip") + files.record("split.onnxtxt", "strict") +
           files.record("int8.onnxtxt", "strict");
  };
  const std::string before = others();
  check(0, {"int8.onnxtxt", "-t", "chip.yaml", "--update-baseline"});
  CHECK(files.record("int8.onnxtxt", "chip") == Contains(R"("numbers":"quantized")"));
  CHECK(others() == before);
  check(0);
}

TEST_CASE("a released baseline has a share of compute for a model with an unknown operator") {
  const Project project;
  std::filesystem::copy(source_file("tests/stored/4f49b17/custom_layer"), ".");
  CHECK(check(0) == Contains("(1 passed, 0 failed)"));
  std::string text = project.read("opfit-baseline.json");
  const std::string_view share = R"("mac_coverage": 0.5)";
  project.write("opfit-baseline.json",
                text.replace(text.find(share), share.size(), R"("mac_coverage": 0.9)"));
  CHECK(check(1) == Contains("failed baseline.mac-coverage"));
}

}  // namespace opfit
