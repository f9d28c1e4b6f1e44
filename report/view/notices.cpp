// The short reports of the jobs that write a plan or a policy, or try a spec.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "report/view/evidence.h"
#include "report/view/figures.h"
#include "report/view/one_subgraph.h"
#include "report/view/views.h"
#include "report/view/wording.h"
#include "transform/fix/defaults.h"

namespace opfit {
namespace {

std::string fixed_defaults_sentence(const Layers& layers) {
  constexpr std::size_t kShownDefaults = 5;
  const std::vector<ValueId> defaults = rewrites::meant_defaults(layers);
  if (defaults.empty()) return {};
  const auto quoted = [&](ValueId value) { return "'" + layers.graph().value(value).name + "'"; };
  return fmt::format(
      "The plan takes no input that has a default, and holds these as constants: {}. To feed "
      "one, remove its initializer from the model.",
      some_of(defaults, kShownDefaults, quoted));
}

std::string shared_variables_sentence(const PlanFile& plan) {
  constexpr std::size_t kShownVariables = 3;
  if (plan.shared_variables.empty()) return {};
  return fmt::format(
      "Several pieces keep state in the same variables: {}. Their interpreters must share those, "
      "as "
      "`opfit run` does. LiteRT's share none, and go wrong from the second run: there, give the "
      "whole "
      "model to the vendor's compiler.",
      some_of(plan.shared_variables, kShownVariables));
}

}  // namespace

View partition_view(const Assessment& assessment, const PlanFile& plan, const std::string& folder) {
  constexpr std::size_t kShownPieces = 12;
  const std::size_t pieces = plan.subgraphs.size();
  View view;
  view.headline(verdict_headline(assessment));
  view.add(figure_list(assessment, true));
  for (std::size_t index = 0; index < std::min(pieces, kShownPieces); ++index) {
    const PlanFile::Subgraph& piece = plan.subgraphs[index];
    view.line(fmt::format("  {:<18} {}, {}, {}", piece.file,
                          counted(assessment.placement.plan.pieces()[index].layers.size(), "layer"),
                          counted(piece.inputs.size(), "input"),
                          counted(piece.outputs.size(), "output")));
  }
  if (pieces > kShownPieces) view.line(" " + and_more(pieces - kShownPieces));
  add_evidence(view, std::array{&assessment});
  view.prose(one_subgraph_hint(assessment));
  view.prose(shared_variables_sentence(plan));
  view.prose(fixed_defaults_sentence(assessment.layers));
  view.line(fmt::format("Wrote {} and {}. Run them with: opfit run {}", kPlanFileName,
                        counted(pieces, "piece"), shell_word(folder)));
  return view;
}

View new_policy_view(const std::string& file, bool has_targets, bool is_found_by_default) {
  View view;
  view.line(fmt::format("Wrote {}. {} run: opfit check{}", file,
                        has_targets ? "Now" : "Name your targets in it, and",
                        is_found_by_default ? "" : " --policy " + shell_word(file)));
  return view;
}

View validation_view(const std::string& file, const Target& target,
                     const std::optional<std::vector<SpecTestResult>>& tests,
                     const std::optional<RecordCheck>& record) {
  const auto runs = [](const auto& entry) { return entry.second.runs != Runs::kNever; };
  View view;
  view.line(fmt::format("{} is valid: {} has {}, {} and {}", file, target.name,
                        counted(std::ranges::count_if(target.ops, runs), "operator"),
                        counted(target.fusions.size(), "pattern"),
                        counted(target.all_rules().size(), "rule")));
  if (record) {
    for (const std::string& failure : record->failures) view.line(failure);
    view.line(fmt::format("{} of {} agree with {}", record->agreeing,
                          counted(record->probes, "probe"), record->tool));
  }
  if (!tests) return view;
  for (const SpecTestResult& test : *tests) {
    if (test.has_failed())
      view.line(fmt::format("{}: {}: {}", test.place, test.rule, test.failure));
  }
  if (std::ranges::none_of(*tests, &SpecTestResult::has_failed))
    view.line(counted(tests->size(), "test") + " passed");
  return view;
}

}  // namespace opfit
