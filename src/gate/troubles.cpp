#include "gate/troubles.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/text.h"
#include "model/module_path.h"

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
  return {id, &reason, severity, std::move(mark), !severity};
}

bool is_about_a_region(const Finding& finding, const Target& target) {
  const Rule* rule = finding.reason.rule;
  if (is_one_of(rule->id, {"shape.dynamic", "quant.float-island"})) return true;
  return !finding.is_also_a_cause &&
         std::ranges::count(target.partition_rules, rule->id, &Rule::id) > 0;
}

struct Likeness {
  bool at;
  bool shape;
  bool between;
  bool op = true;
};

// Structure goes before names, since renumbering hands one node's name to another.
constexpr auto kLikenesses = std::to_array<Likeness>({{true, true, true},
                                                      {false, true, true},
                                                      {true, true, false},
                                                      {true, false, true},
                                                      {true, false, false},
                                                      {false, false, true},
                                                      {false, true, false},
                                                      {false, false, false, false}});

using Key = std::array<std::string_view, 5>;

Key key_of(const Mark& mark, Likeness likeness) {
  const auto part = [](bool counts, std::string_view text) { return counts ? text : ""; };
  return {part(mark.is_finding, mark.rule), part(likeness.op, mark.op), part(likeness.at, mark.at),
          part(likeness.shape, mark.shape), part(likeness.between, mark.between)};
}

}  // namespace

std::string place_of(const Node& node) {
  if (std::string path = module_path(node); !path.empty()) return path;
  return node.name.empty() ? fmt::format("node {}", node.origin) : node.name;
}

std::vector<Trouble> troubles_of(const Assessment& assessment) {
  const Layers& layers = assessment.layers;
  std::vector<Trouble> troubles;
  std::vector<bool> is_covered(layers.size());
  for (const Finding& finding : assessment.findings) {
    Trouble& trouble = troubles.emplace_back(
        make_trouble(layers, finding.layer, finding.reason, finding.severity));
    trouble.is_about_a_region = is_about_a_region(finding, assessment.target);
    trouble.is_refusal = finding.is_also_a_cause && !trouble.is_about_a_region;
    if (trouble.is_refusal) is_covered[finding.layer] = true;
  }
  for (LayerId id = 0; id < layers.size(); ++id) {
    const std::span<const Reason> reasons = assessment.reasons(id);
    if (reasons.empty() || is_covered[id] || reasons[0].rule->id == "placement.fastest") continue;
    const auto violated = std::ranges::find(reasons, Reason::Kind::kViolated, &Reason::kind);
    troubles.push_back(
        make_trouble(layers, id, violated == reasons.end() ? reasons[0] : *violated, {}));
  }
  return troubles;
}

Recognition recognise(std::span<const Trouble> troubles, std::span<const Mark> marks) {
  Recognition result{std::vector<bool>(troubles.size())};
  std::vector<bool> is_taken(marks.size());
  for (const Likeness likeness : kLikenesses) {
    std::map<Key, std::vector<std::size_t>> free;
    for (std::size_t index = marks.size(); index-- > 0;) {
      if (!is_taken[index]) free[key_of(marks[index], likeness)].push_back(index);
    }
    for (std::size_t index = 0; index < troubles.size(); ++index) {
      if (result.is_known[index] || (!likeness.op && !troubles[index].is_about_a_region)) continue;
      const auto alike = free.find(key_of(troubles[index].mark, likeness));
      if (alike == free.end() || alike->second.empty()) continue;
      result.is_known[index] = true;
      is_taken[alike->second.back()] = true;
      alike->second.pop_back();
    }
  }
  for (std::size_t index = 0; index < marks.size(); ++index) {
    if (!is_taken[index]) result.gone.push_back(marks[index]);
  }
  return result;
}

}  // namespace opfit
