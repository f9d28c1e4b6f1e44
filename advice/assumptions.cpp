#include "advice/assumptions.h"

#include <algorithm>

namespace opfit {
namespace {

bool is_assumed(const Reason& reason) { return reason.rule->citation.basis == Basis::kAssumed; }

}  // namespace

bool is_assumed_to_run(const Assessment& assessment, LayerId id) {
  const OperatorSupport& support = assessment.target.support(assessment.layers[id].op);
  if (support.refusal.citation.basis == Basis::kAssumed) return true;
  const query::Fusion* fusion = assessment.verdicts.fusions.of(id);
  if (fusion == nullptr || support.runs != Runs::kFused) return false;
  const auto pattern =
      std::ranges::find(assessment.target.fusions, fusion->name, &FusionPattern::name);
  return pattern->citation.basis == Basis::kAssumed;
}

std::vector<std::string_view> assumed_rules(const Assessment& assessment) {
  std::vector<std::string_view> rules(assessment.layers.size());
  for (LayerId id = 0; id < rules.size(); ++id) {
    const std::span<const Reason> reasons = assessment.reasons(id);
    if (assessment.placement.plan.is_on_target(id)) {
      if (is_assumed_to_run(assessment, id)) rules[id] = "op.assumed";
    } else if (!reasons.empty() && std::ranges::all_of(reasons, is_assumed)) {
      rules[id] = reasons.front().rule->id;
    }
  }
  for (const Finding& finding : assessment.findings) {
    if (finding.severity == Severity::kError && !finding.is_also_a_cause &&
        finding.layer != kAbsent && is_assumed(finding.reason))
      rules[finding.layer] = finding.reason.rule->id;
  }
  for (const Cause& cause : assessment.causes) {
    const auto is_sure = [&](LayerId id) { return rules[id].empty(); };
    if (std::ranges::any_of(cause.layers, is_sure)) continue;
    for (const LayerId follower : cause.followers) rules[follower] = rules[cause.layers.front()];
  }
  return rules;
}

}  // namespace opfit
