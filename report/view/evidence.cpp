#include "report/view/evidence.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "core/base/sort_unique.h"
#include "core/base/text.h"
#include "report/view/wording.h"

namespace opfit {
namespace {

constexpr std::size_t kNamesInALine = 3;

std::string words_of_source(const Evidence& evidence) {
  if (evidence.probes > 0) {
    const std::string relatives = some_of(evidence.relatives, kNamesInALine);
    return fmt::format("{} of {} agree with {}{}{}", evidence.agreeing,
                       counted(evidence.probes, "probe"), evidence.tool,
                       relatives.empty() ? "" : ", asked about " + relatives,
                       evidence.says.empty() ? "" : "; " + evidence.says);
  }
  const std::string tool = evidence.tool.empty() ? "a vendor's tool" : evidence.tool;
  if (!evidence.record.empty())
    return fmt::format("a record of {}, which `opfit targets validate` holds the spec to", tool);
  if (evidence.says.empty()) return "none; the verdicts were not checked against " + tool;
  return fmt::format("second-hand, of {}: {}", tool, evidence.says);
}

std::string assumption_words(const Assessment& assessment) {
  std::vector<std::string_view> rules = assessment.assumed_rules;
  std::erase(rules, "");
  if (rules.empty()) return {};
  const std::size_t layers = rules.size();
  sort_unique(rules);
  return fmt::format("the verdict on {} ({})", counted(layers, "layer"),
                     some_of(rules, kNamesInALine));
}

}  // namespace

std::string evidence_words(const Evidence& evidence) {
  return words_of_source(evidence) +
         (evidence.is_changed ? "; this spec's own changes are not checked" : "");
}

Reading evidence_reading(const Assessment& assessment) {
  Reading reading{.words = evidence_words(assessment.target.evidence)};
  if (std::string assumed = assumption_words(assessment); !assumed.empty())
    reading.details.push_back({std::move(assumed), "assumed"});
  return reading;
}

void add_evidence(View& view, std::span<const Assessment* const> assessments) {
  std::map<std::string, std::vector<std::string_view>> targets_by_words;
  std::size_t assumed = 0;
  for (const Assessment* one : assessments) {
    targets_by_words[evidence_words(one->target.evidence)].emplace_back(one->target.name);
    assumed += assumed_layers(*one);
  }
  for (auto& [words, targets] : targets_by_words) {
    sort_unique(targets);
    view.prose(fmt::format("Evidence for {}: {}.", some_of(targets, kNamesInALine), words));
  }
  if (assumed > 0) {
    view.prose(fmt::format("The verdict on {} rests on an assumed rule, which `inspect` names.",
                           counted(assumed, "layer")));
  }
}

std::size_t assumed_layers(const Assessment& assessment) {
  return assessment.assumed_rules.size() - std::ranges::count(assessment.assumed_rules, "");
}

bool is_assumed(const Assessment& assessment, const NodeVerdict& node) {
  return std::ranges::any_of(node.layers,
                             [&](LayerId id) { return !assessment.assumed_rules[id].empty(); });
}

}  // namespace opfit
