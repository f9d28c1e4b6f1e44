#include "transform/fix/side_effects.h"

#include <algorithm>
#include <map>

#include "core/analysis/bytes.h"
#include "transform/fix/reach.h"

namespace opfit::rewrites {

namespace {

bool is_about_bytes(const query::Expression& term) {
  return term != nullptr && (term->form == query::Term::Form::kVariable
                                 ? segment_variables().at(term->variable).name.ends_with("_bytes")
                                 : std::ranges::any_of(term->operands, is_about_bytes));
}

}  // namespace

double constant_bytes(const Layers& layers) {
  std::vector<bool> is_counted(layers.graph().values().size());
  double bytes = 0;
  for (const Layer& layer : layers) {
    for (const Operand& input : layer.inputs) {
      if (!layers.analysis().constants().contains(input.value) || is_counted[input.value]) continue;
      is_counted[input.value] = true;
      bytes += bytes_of(layers, input, DType::kUnknown).value_or(0);
    }
  }
  return bytes;
}

double stored_bytes(const Analysis& analysis) {
  const Graph& graph = analysis.graph();
  std::vector<bool> is_counted(graph.values().size());
  double bits = 0;
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    if (analysis.role(id) == Role::kDead) continue;
    for (const ValueId read : graph.node(id).reads()) {
      const std::optional<StoredTensor>& stored = graph.value(read).stored;
      if (!stored || is_counted[read]) continue;
      is_counted[read] = true;
      bits +=
          static_cast<double>(element_count(stored->shape).value_or(0)) * bit_width(stored->type);
    }
  }
  return bits / 8;
}

std::vector<const Finding*> new_findings(const Assessment& before, const Assessment& after) {
  using Kind = std::pair<Severity, std::string_view>;
  const auto kind_of = [](const Finding& one) { return Kind{one.severity, one.reason.rule->id}; };
  std::map<Kind, std::int64_t> growth;
  for (const Finding& finding : before.findings) --growth[kind_of(finding)];
  const auto was_there = growth;
  for (const Finding& finding : after.findings) ++growth[kind_of(finding)];
  std::vector<const Finding*> found;
  for (const Finding& finding : after.findings) {
    const bool is_old_refusal = finding.is_also_a_cause && was_there.contains(kind_of(finding));
    if (finding.severity != Severity::kNote && !is_old_refusal &&
        std::exchange(growth[kind_of(finding)], 0) > 0)
      found.push_back(&finding);
  }
  return found;
}

const Rule* new_error(const Assessment& before, const Assessment& after) {
  const std::vector<const Finding*> found = new_findings(before, after);
  return !found.empty() && found[0]->severity == Severity::kError ? found[0]->reason.rule : nullptr;
}

bool has_room_to_spare(const Assessment& assessment) {
  const Layers& layers = assessment.layers;
  double bytes = constant_bytes(layers);
  for (const Layer& layer : layers) {
    for (const Operand& output : layer.outputs)
      bytes += output.value == kAbsent ? 0 : bytes_of(layers, output, DType::kUnknown).value_or(0);
  }
  for (const Capacity* capacity :
       {&assessment.target.memory.ram, &assessment.target.memory.flash}) {
    if (capacity->bytes && kModestGrowth * bytes > *capacity->bytes) return false;
  }
  query::List variables;
  for (const query::Variable& variable : segment_variables())
    variables.push_back(variable.name.ends_with("_bytes") ? query::number(kModestGrowth * bytes)
                                                          : query::Datum{query::Unknown{}});
  query::Scope scope = assessment.verdicts.scope(layers);
  scope.variables = variables;
  return std::ranges::none_of(assessment.target.partition_rules, [&](const Rule& rule) {
    return (rule.effect == Effect::kRefuse || rule.effect == Effect::kError) &&
           (is_about_bytes(rule.when) || is_about_bytes(rule.check)) &&
           (rule.check == nullptr || truth_of(rule.check, scope) != query::Truth::kTrue);
  });
}

}  // namespace opfit::rewrites
