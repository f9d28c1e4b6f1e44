// What `opfit check` says of a result, in every format.
#include "cli/project.h"

namespace opfit {
namespace {

using doctest::Contains;

nlohmann::json sarif_runs(int code) {
  const Outcome outcome = opfit_with({"check", "--format", "sarif"});
  CHECK(outcome.code == code);
  return nlohmann::json::parse(outcome.out).at("runs");
}

// Each alert's message, by its fingerprint.
std::map<std::string, std::string> alerts_of(const std::string& rule, int code = 1) {
  std::map<std::string, std::string> alerts;
  for (const nlohmann::json& run : sarif_runs(code)) {
    for (const nlohmann::json& result : run.at("results")) {
      if (!result.at("ruleId").get<std::string>().starts_with(rule)) continue;
      CHECK(alerts
                .emplace(result.at("partialFingerprints").at("primaryLocationLineHash"),
                         result.at("message").at("text"))
                .second);
    }
  }
  return alerts;
}

std::vector<std::string> blocks_of(const std::vector<std::string>& block, int count) {
  std::vector<std::string> steps;
  while (count-- > 0) steps.insert(steps.end(), block.begin(), block.end());
  return steps;
}

}  // namespace

TEST_CASE("one cause is one alert, whatever its layers' number, names, shapes and order") {
  const ChipProject project;
  project.accept({"Conv"});
  project.write("a.onnxtxt", chain_of(blocks_of({"Conv", "Sin", "Erf"}, 30)));
  const auto alerts = alerts_of("op.");
  REQUIRE(alerts.size() == 1);
  CHECK(alerts.begin()->second == Contains("(Erf) and 59 more (Sin)"));
  const std::string junit = check(1, {"--format", "junit"});
  CHECK(junit == Contains(R"(failures="2")"));

  project.write("a.onnxtxt", chain_of({"Conv", "Erf", "Sin", "Conv", "Tanh", "Conv"},
                                      {.channels = 4, .prefix = "m"}));
  const auto later = alerts_of("op.");
  CHECK(later.size() == 2);
  CHECK(later.at(alerts.begin()->first) == Contains("(Erf) and 1 more (Sin)"));
}

TEST_CASE("a finding at many layers is one alert") {
  const ChipProject project;
  project.write("a.onnxtxt", chain_of(blocks_of({"Conv"}, 9), {.scale = 1e-7}));
  CHECK(alerts_of("quant.collapsed-scale").size() == 1);
}

TEST_CASE("what a baseline or a policy accepts is no alert") {
  const ChipProject project;
  project.demand("max_subgraphs: 1\nrules: {op.unsupported: error}");
  project.write("a.onnxtxt", chain_of({"Conv", "Tanh", "Conv"}));
  CHECK(alerts_of("").size() == 2);
  project.demand("max_subgraphs: 1\nrules: {op.unsupported: {level: waived, reason: r}}");
  CHECK(alerts_of("").size() == 1);
  check(0, {"--update-baseline"});
  CHECK(alerts_of("", 0).empty());
}

TEST_CASE("a renamed model closes the alerts of its old name") {
  const ChipProject project;
  project.accept({"Conv"});
  std::filesystem::rename("a.onnxtxt", "b.onnxtxt");
  std::set<std::string> categories;
  for (const nlohmann::json& run : sarif_runs(0)) {
    CHECK(run.at("results").empty());
    categories.insert(run.at("automationDetails").at("id").get<std::string>());
  }
  CHECK(categories.contains("opfit/a.onnxtxt/chip/"));
  CHECK(categories.contains("opfit/b.onnxtxt/chip/"));
}

TEST_CASE("a failed result says what failed, and in no format that it fits") {
  const Project project;
  project.write("a.onnxtxt", chain({}));
  project.policy("models: a.onnxtxt\nmax_estimated_ms: 0");
  CHECK(check(1) == Contains("FAIL a.onnxtxt on kv260: fails limit.estimated-ms "));
  for (const char* format : {"text", "json", "markdown", "html", "dot", "sarif", "junit"}) {
    INFO(format);
    const Outcome outcome = opfit_with({"check", "--format", format});
    CHECK(outcome.code == 1);
    CHECK(outcome.out.find("fits whole") == std::string::npos);
    CHECK(outcome.out.find(R"("verdict":"fits")") == std::string::npos);
  }
  CHECK(check(0, {"--max-estimated-ms", "none"}) == Contains("fits whole"));
}

TEST_CASE("check offers fix where inspect does, and only there") {
  const ChipProject project;
  const std::vector<std::pair<std::vector<std::string>, bool>> models{
      {{"Conv", "Conv 3 1 4", "Conv"}, true},
      {{"Conv", "Tanh", "Conv", "Tanh", "Conv", "Conv 3 1 4", "Conv"}, true},
      {{"Conv", "Tanh", "Conv"}, false}};
  const auto offers = [](const std::string& text) {
    return text.find(" can remove it (") != std::string::npos;
  };
  for (const auto& [steps, can_help] : models) {
    project.accept({"Conv"});
    project.write("a.onnxtxt", chain_of(steps));
    CHECK(offers(output_of({"inspect", "a.onnxtxt", "-t", "chip.yaml"})) == can_help);
    for (const char* format : {"text", "json", "markdown", "sarif", "junit"})
      CHECK(offers(check(1, {"--format", format})) == can_help);
    std::filesystem::remove("opfit-baseline.json");
    CHECK(offers(check(1, {"--max-subgraphs", "1"})) == can_help);
    CHECK(nlohmann::json::parse(output_of({"check", "--format", "json"}))["results"][0] ==
          inspected("a.onnxtxt", "chip.yaml"));
  }
}

TEST_CASE("check offers to cut off post-processing that fails, and no other layer") {
  const ChipProject project;
  project.accept({"Conv", "Conv", "Erf"});
  project.write("a.onnxtxt", chain_of({"Conv", "Conv", "Erf", "Sin"}));
  CHECK(check(1) == Contains("`opfit fix --outputs n1`"));
  project.write("a.onnxtxt", chain_of({"Conv", "Sin", "Conv", "Erf"}));
  CHECK(check(1).find("opfit fix") == std::string::npos);
}

TEST_CASE("an estimate that leaves out a light tail warns within its limit, and fails past it") {
  const Project project;
  project.write("a.onnxtxt",
                model_text("(float[1,8,4,4] x) => (z) {" + ones("w", "float", "8,8,1,1") +
                           "y = Conv(x, w) n = NonZero(y) z = Neg(n) }"));
  project.policy("models: a.onnxtxt\nmax_estimated_ms: 1 s");
  const std::string text = check(0);
  CHECK(text == Contains("warned limit.estimated-ms: at least "));
  CHECK(text == Contains("leaves out 2 layers whose size depends on the data"));
  project.policy("rules: {limit.estimated-ms: error}\nmodels: a.onnxtxt\nmax_estimated_ms: 1 s");
  CHECK(check(1) == Contains("failed limit.estimated-ms: at least "));

  project.policy("models: a.onnxtxt\nmax_estimated_ms: 0.01");
  check(1);
  check(0, {"--update-baseline"});
  check(0);
  check(1, {"--max-estimated-ms", "0.01"});
}

TEST_CASE("a failed result does not advise an update that would accept the failure") {
  const ChipProject project;
  project.accept({"Conv", "Tanh", "Conv"});
  project.write("a.onnxtxt", chain_of({"Conv", "Erf", "Conv"}));
  CHECK(check(1) == Contains("Keep the gain with --update-baseline, once nothing fails."));
  project.write("a.onnxtxt", chain_of({"Conv", "Relu", "Conv"}));
  CHECK(check(0) == Contains("Keep the gain with --update-baseline."));
}

}  // namespace opfit
