#include "gate/spec_tests.h"

#include <fmt/format.h>

#include "gate/to_tflite.h"
#include "support/scratch.h"
#include "targets/catalog.h"

namespace opfit {
namespace {

std::string outcome(std::string_view rules, int inside, int outside) {
  const Scratch scratch;
  scratch.write("chip.tests.yaml", fmt::format(R"(
schema: 1
tests:
  - rule: kernel
    inside: {{k: {}}}
    outside: {{k: {}}}
    inputs: float[1,1,9,9] x
    constants: float[1,1,$k,$k] w, float[1] b = 2
    nodes: y = Conv(x, w, b))",
                                               inside, outside));
  const std::string spec = fmt::format(
      "schema: 1\nname: chip\nops: [Conv]\nrules: {{kernel: {{check: kernel <= 3}}{}}}", rules);
  return run_spec_tests(scratch.write("chip.yaml", spec), as_tflite).at(0).failure;
}

}  // namespace

TEST_CASE("a spec's test passes only if its rule, and no other, starts to fire") {
  CHECK(outcome("", 3, 4).empty());
  CHECK(outcome("", 4, 5) == "it fires inside its limit");
  CHECK(outcome("", 2, 3) == "going outside fires [], not [kernel]");
  CHECK(outcome(", area: {check: prod(kernel) <= 9}", 3, 4) ==
        "going outside fires [area, kernel], not [kernel]");
}

TEST_CASE("every rule of every built-in target has a test, and they all pass") {
  // A rule's id and its sentence together tell one family's rule from another's.
  std::set<std::pair<std::string, std::string>> tested;
  const auto for_each_rule = [](const Target& target, const auto& visit) {
    std::ranges::for_each(target.rules, visit);
    std::ranges::for_each(target.partition_rules, visit);
  };
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(source_file("target_specs"))) {
    if (entry.path().extension() != ".yaml" || !exists(tests_beside(entry.path()))) continue;
    for (const SpecTestResult& result : run_spec_tests(entry.path(), as_tflite)) {
      INFO(result.place, ": ", result.rule);
      CHECK(result.failure == "");
      tested.emplace(result.rule, result.says);
    }
  }
  for (const Target& target : load_targets({"all"})) {
    for_each_rule(target, [&](const Rule& rule) {
      INFO(target.name, ": ", rule.id);
      CHECK(tested.contains({rule.id, rule.says}));
    });
  }
}

}  // namespace opfit
