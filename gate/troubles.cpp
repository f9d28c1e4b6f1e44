#include "gate/troubles.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "advice/memory.h"
#include "core/base/sort_unique.h"
#include "core/base/text.h"
#include "inspector/builtin_rules.h"

namespace opfit {
namespace {

// Exporters number the symbols of open dimensions too, so those are left out.
std::string shape_of(const Layers& layers, const Layer& layer) {
  if (layer.outputs.empty() || layer.outputs[0].value == kAbsent) return "?";
  std::optional<Dims> dims = layers.analysis().type(layer.outputs[0].value).dims;
  if (!dims) return "?";
  for (Dim& dim : *dims) dim.symbol.clear();
  return to_string(*dims);
}

std::string neighbours_of(const Layers& layers, const Layer& layer) {
  std::set<std::string_view> before;
  std::set<std::string_view> after;
  for (const ValueId read : layer.reads) {
    const LayerId producer = layers.producer(read);
    before.insert(producer == kAbsent ? std::string_view("input") : layers[producer].op);
  }
  for (const Operand& output : layer.outputs) {
    if (output.value == kAbsent) continue;
    if (layers.is_graph_output(output.value)) after.insert("output");
    for (const LayerId reader : layers.readers(output.value)) after.insert(layers[reader].op);
  }
  return fmt::format("{} > {}", fmt::join(before, ", "), fmt::join(after, ", "));
}

Trouble make_trouble(const Layers& layers, LayerId id, const Reason& reason,
                     std::optional<Severity> severity) {
  Mark mark{.rule = printable(reason.rule->id), .is_finding = severity.has_value()};
  if (id != kAbsent) {
    mark.op = printable(layers[id].op);
    mark.at = printable(place_of(layers.node(id)));
    mark.shape = shape_of(layers, layers[id]);
    mark.between = printable(neighbours_of(layers, layers[id]));
  }
  return {id, &reason, severity, std::move(mark)};
}

bool is_about_a_region(const Finding& finding, const Target& target) {
  const Rule* rule = finding.reason.rule;
  if (is_one_of(rule->id, {"shape.dynamic", "quant.float-island"}) ||
      is_about_memory(finding.reason))
    return true;
  return !finding.is_also_a_cause &&
         std::ranges::count(target.partition_rules, rule->id, &Rule::id) > 0;
}

std::vector<const Reason*> own_reasons_of(const Assessment& assessment, LayerId id) {
  const std::span<const Reason> reasons = assessment.reasons(id);
  std::vector<const Reason*> own;
  for (const Reason& reason : reasons) {
    if (reason.kind == Reason::Kind::kViolated) own.push_back(&reason);
  }
  if (own.empty()) {
    if (!reasons.empty() && reasons[0].kind != Reason::Kind::kFollows) own.push_back(&reasons[0]);
    return own;
  }
  // A pattern says all there is to say about its members, and so does a missing operator.
  const bool is_missing = assessment.target.support(assessment.layers[id].op).runs == Runs::kNever;
  if (is_missing || own.front()->rule->pattern) own.resize(1);
  return own;
}

void describe_refusal(Trouble& trouble, const Assessment& assessment) {
  trouble.own_reasons = own_reasons_of(assessment, trouble.layer);
  std::vector<std::string>& also = trouble.mark.also.emplace();
  for (const Reason& reason : assessment.reasons(trouble.layer))
    also.push_back(printable(reason.rule->id));
  std::erase(also, trouble.mark.rule);
  sort_unique(also);
}

}  // namespace

bool Mark::has_rule(std::string_view id) const {
  return rule == id || (also && std::ranges::count(*also, id) > 0);
}

std::string place_of(const Node& node) {
  if (!node.origin->module_path.empty()) return node.origin->module_path;
  return node.name.empty() ? fmt::format("node {}", node.origin->index) : node.name;
}

std::vector<Trouble> troubles_of(const Assessment& assessment) {
  const Layers& layers = assessment.layers;
  std::vector<Trouble> troubles;
  std::vector<bool> is_covered(layers.size());
  for (const Finding& finding : assessment.findings) {
    Trouble& trouble = troubles.emplace_back(
        make_trouble(layers, finding.layer, finding.reason, finding.severity));
    trouble.is_about_a_region = is_about_a_region(finding, assessment.target);
    if (!finding.is_also_a_cause || trouble.is_about_a_region) continue;
    describe_refusal(trouble, assessment);
    is_covered[finding.layer] = true;
  }
  for (LayerId id = 0; id < layers.size(); ++id) {
    const std::span<const Reason> reasons = assessment.reasons(id);
    if (reasons.empty() || is_covered[id] || is_a_choice(*reasons[0].rule)) continue;
    const auto violated = std::ranges::find(reasons, Reason::Kind::kViolated, &Reason::kind);
    troubles.push_back(
        make_trouble(layers, id, violated == reasons.end() ? reasons[0] : *violated, {}));
    describe_refusal(troubles.back(), assessment);
  }
  return troubles;
}

}  // namespace opfit
