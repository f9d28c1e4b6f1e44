#include "advice/assessment.h"

#include <algorithm>

#include "advice/size_flags.h"
#include "base/text.h"
#include "inspector/blocking.h"
#include "inspector/builtin_rules.h"
#include "inspector/float_islands.h"
#include "inspector/scale_findings.h"

namespace opfit {
namespace {

bool rests_on_an_assumption(const Assessment& assessment, LayerId id) {
  const OperatorSupport& support = assessment.target.support(assessment.layers[id].op);
  if (support.refusal.citation.basis == Basis::kAssumed) return true;
  const query::Fusion* fusion = assessment.verdicts.fusions.of(id);
  if (fusion == nullptr || support.runs != Runs::kFused) return false;
  const auto pattern =
      std::ranges::find(assessment.target.fusions, fusion->name, &FusionPattern::name);
  return pattern->citation.basis == Basis::kAssumed;
}

std::vector<Finding> gather_findings(const Assessment& assessment) {
  const Layers& layers = assessment.layers;
  const Plan& plan = assessment.placement.plan;
  std::vector<Finding> findings = scale_findings(layers);
  std::ranges::copy(output_mismatches(layers), std::back_inserter(findings));
  // What an integer-only target has taken does not run in float.
  std::ranges::copy_if(float_islands(layers), std::back_inserter(findings),
                       [&](const Finding& island) {
                         return assessment.target.integer_type == DType::kUnknown ||
                                !plan.is_on_target(island.layer);
                       });
  if (assessment.is_undecided()) {
    const std::vector<LayerId>& waiting = assessment.causes.front().layers;
    findings.push_back({Severity::kWarning,
                        waiting.front(),
                        {.rule = &builtin_rule("shape.dynamic"),
                         .shortfall = {.seen = counted(waiting.size(), "layer")}},
                        true});
  }
  std::ranges::copy(assessment.placement.findings, std::back_inserter(findings));
  std::ranges::copy_if(
      assessment.verdicts.findings, std::back_inserter(findings), [&](const Finding& finding) {
        return plan.is_on_target(finding.layer) || finding.reason.rule->holds_anywhere;
      });
  for (LayerId id = 0; id < layers.size(); ++id) {
    if (plan.is_on_target(id)) {
      if (!rests_on_an_assumption(assessment, id)) continue;
      findings.push_back(
          {Severity::kNote,
           id,
           {.rule = &builtin_rule("op.assumed"), .shortfall = {"op", layers[id].op}}});
    } else if (std::optional<Reason> blocked = blocking_reason(layers, id)) {
      findings.push_back({Severity::kError, id, std::move(*blocked), true});
    } else if (assessment.target.refusal_is_error &&
               !awaits_input_sizes(layers, id, assessment.reasons(id))) {
      findings.push_back({Severity::kError, id, assessment.reasons(id).front(), true});
    }
  }
  for (Finding& finding : findings) {
    const std::vector<Operand>& outputs = layers[finding.layer].outputs;
    if (finding.reason.tensor == kAbsent && !outputs.empty())
      finding.reason.tensor = outputs[0].value;
  }
  std::ranges::stable_sort(findings, {},
                           [](const Finding& one) { return std::pair{one.severity, one.layer}; });
  return findings;
}

}  // namespace

Assessment assess(std::string model, const Layers& layers, const Target& target) {
  Verdicts verdicts = judge(layers, target);
  Placement placement = place(layers, target, verdicts);
  Assessment result{std::move(model), layers, target, std::move(verdicts), std::move(placement)};
  result.price = price(layers, result.placement.plan, result.verdicts.assumed_type);
  result.nodes = node_verdicts(layers, result.placement.plan);
  result.causes = find_causes(layers, target, result.verdicts, result.placement, result.price);
  result.findings = gather_findings(result);
  result.size_flags = size_flags(layers.analysis());
  return result;
}

}  // namespace opfit
