#include "gate/spec_tests.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <regex>
#include <set>

#include "advice/assessment.h"
#include "core/analysis/model.h"
#include "core/base/text.h"
#include "core/model/load.h"
#include "targets/catalog.h"
#include "targets/yaml_file.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;
using RuleIds = std::set<std::string>;

std::string substituted(const Document& test, std::string_view key, std::string_view otherwise,
                        const Document& values) {
  std::string text = test.text_or(key, otherwise);
  for (std::size_t at = 0; (at = text.find('$', at)) != std::string::npos;) {
    const auto is_letter = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '_';
    };
    const auto start = text.begin() + static_cast<std::ptrdiff_t>(at);
    const std::string name(start + 1, std::find_if_not(start + 1, text.end(), is_letter));
    const std::string& value = values.require(name).as_text();
    text.replace(at, name.size() + 1, value);
    at += value.size();
  }
  return text;
}

// "int8[8,3,1,1] w = 127" becomes a ConstantOfShape, so that no test spells out its weights.
std::string constant_nodes(const std::string& list, const Document& test) {
  static const std::regex kEntry(
      R"(^\s*(\w+)\s*\[([\d,\s]*)\]\s*(\w+)\s*(?:=\s*([^,\s]+))?\s*(?:,|$))");
  constexpr std::size_t kLongestList = 2000;
  std::string nodes;
  std::smatch entry;
  for (std::string rest = list; !rest.empty(); rest = entry.suffix()) {
    if (rest.size() > kLongestList || !std::regex_search(rest, entry, kEntry)) {
      test.require("constants")
          .fail(fmt::format("'{}' is not a list of constants", rest),
                "Write them as in: float[8,3,1,1] w, int8[8] b = 127");
    }
    const std::string dims(trimmed(entry.str(2)));
    const std::size_t rank = dims.empty() ? 0 : 1 + std::ranges::count(dims, ',');
    nodes += fmt::format(
        "{0}_shape = Constant<value = int64[{1}] {{{2}}}>()\n"
        "{0} = ConstantOfShape<value = {3}[1] {{{4}}}>({0}_shape)\n",
        entry.str(3), rank, dims, entry.str(1), entry[4].matched ? entry.str(4) : "1");
  }
  return nodes;
}

// The ONNX text of a test's model, with each $name replaced by its entry in `values`.
std::string test_model_text(const Document& test, const Document& values) {
  test.require("inputs");
  test.require("nodes");
  return fmt::format(
      R"(<ir_version: 10, opset_import: ["" : {}, "com.microsoft" : 1]> test ({}) => ({}) {{)"
      "\n{}{}\n}}",
      substituted(test, "opset", "17", values), substituted(test, "inputs", "", values),
      substituted(test, "outputs", "y", values),
      constant_nodes(substituted(test, "constants", "", values), test),
      substituted(test, "nodes", "", values));
}

RuleIds fired_rules(const Document& test, const Document& values, const Target& target) {
  const Model model(
      values.placing_errors([&] { return parse_model(test_model_text(test, values)); }));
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

std::string failure_of(const Document& test, const Target& target) {
  const std::string& rule = test.require("rule").as_text();
  const RuleIds inside = fired_rules(test, test.require("inside"), target);
  if (inside.contains(rule)) return "it fires inside its limit";
  RuleIds added = fired_rules(test, test.require("outside"), target);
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

std::vector<SpecTestResult> run_spec_tests(const fs::path& spec) {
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
                     "nodes", "outputs"});
    const std::string reference =
        test.text_or("target", file.text_or("target", spec.filename().string()));
    if (!targets.contains(reference)) {
      targets.emplace(
          reference, test.placing_errors([&] { return load_spec(reference, spec.parent_path()); }));
    }
    const Target& target = targets.at(reference);
    const std::string& rule = test.require("rule").as_text();
    results.push_back({test.place, rule, words_of(rule, target), failure_of(test, target)});
  }
  return results;
}

}  // namespace opfit
