#include "advice/assumptions.h"

#include <algorithm>

#include "inspector/builtin_rules.h"

namespace opfit {
namespace {

bool is_assumed(const Reason& reason) { return reason.rule->citation.basis == Basis::kAssumed; }

}  // namespace

std::vector<std::string_view> assumed_rules(const Assessment& assessment) {
  std::vector<std::string_view> rules(assessment.layers.size());
  const Rule& assumed_to_run = builtin_rule("op.assumed");
  for (const Finding& finding : assessment.findings) {
    if (finding.reason.rule == &assumed_to_run) rules[finding.layer] = assumed_to_run.id;
  }
  for (LayerId id = 0; id < rules.size(); ++id) {
    if (assessment.placement.plan.is_on_target(id)) continue;
    const std::span<const Reason> reasons = assessment.reasons(id);
    if (!reasons.empty() && std::ranges::all_of(reasons, is_assumed))
      rules[id] = reasons.front().rule->id;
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
