#include "gate/spec_tests.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "advice/assessment.h"
#include "core/analysis/model.h"
#include "core/model/load.h"
#include "gate/model_text.h"
#include "targets/catalog.h"
#include "targets/yaml_file.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;
using RuleIds = std::set<std::string>;

RuleIds fired_rules(const Document& test, const Document& values, const Target& target,
                    const ToTflite& convert) {
  const Model model(values.placing_errors([&] {
    Graph written = parse_model(model_text(test, values));
    return needs_conversion(written) ? convert(written) : std::move(written);
  }));
  const Layers& layers = model.layers;
  const Assessment assessment = assess("", layers, target);
  RuleIds fired;
  for (LayerId id = 0; id < layers.size(); ++id) {
    const Fault* fault = model.analysis.fault(layers[id].node);
    if (fault != nullptr && !assessment.placement.plan.is_on_target(id)) {
      values.fail(fmt::format("{} of the test's model cannot run: {}", describe(layers.node(id)),
                              fault->detail));
    }
    for (const Reason& reason : assessment.reasons(id)) fired.insert(reason.rule->id);
  }
  for (const Finding& finding : assessment.findings) fired.insert(finding.reason.rule->id);
  // These only sum up other rules.
  for (const char* id : {"shape.dynamic", "perf.fallback-faster"}) fired.erase(id);
  return fired;
}

std::string failure_of(const Document& test, const Target& target, const ToTflite& convert) {
  const std::string& rule = test.require("rule").as_text();
  const RuleIds inside = fired_rules(test, test.require("inside"), target, convert);
  if (inside.contains(rule)) return "it fires inside its limit";
  RuleIds added = fired_rules(test, test.require("outside"), target, convert);
  std::erase_if(added, [&](const std::string& id) { return inside.contains(id); });
  RuleIds expected{rule};
  if (const Document* also = test.find("also")) {
    for (std::string& id : also->as_words()) expected.insert(std::move(id));
  }
  if (added == expected) return {};
  return fmt::format("going outside fires [{}], not [{}]", fmt::join(added, ", "),
                     fmt::join(expected, ", "));
}

std::string words_of(const std::string& id, const Target& target) {
  const std::vector<const Rule*> rules = target.all_rules();
  const auto found = std::ranges::find(rules, id, &Rule::id);
  return found != rules.end() ? (*found)->says : "";
}

}  // namespace

fs::path tests_beside(fs::path spec) { return spec.replace_extension(".tests.yaml"); }

std::vector<SpecTestResult> run_spec_tests(const fs::path& spec, const ToTflite& convert) {
  const fs::path path = tests_beside(spec);
  const Document file = read_document(path);
  file.refuse_unknown_schema("file of tests");
  file.allow_keys({"schema", "target", "tests"});
  file.require("schema");
  const Document& tests = file.require("tests");
  if (tests.form != Document::Form::kList) tests.fail("'tests' must be a list");
  std::map<std::string, Target> targets;
  std::vector<SpecTestResult> results;
  for (const Document& test : tests.children) {
    test.allow_keys({"rule", "target", "inside", "outside", "also", "opset", "inputs", "constants",
                     "nodes", "outputs", "ir", "imports"});
    const std::string reference =
        test.text_or("target", file.text_or("target", spec.filename().string()));
    if (!targets.contains(reference)) {
      targets.emplace(
          reference, test.placing_errors([&] { return load_spec(reference, spec.parent_path()); }));
    }
    const Target& target = targets.at(reference);
    const std::string& rule = test.require("rule").as_text();
    results.push_back(
        {test.place, rule, words_of(rule, target), failure_of(test, target, convert)});
  }
  return results;
}

}  // namespace opfit
