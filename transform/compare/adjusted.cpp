#include "transform/compare/adjusted.h"

#include <map>
#include <string>
#include <utility>

#include "core/base/transformed.h"
#include "core/model/edit.h"

namespace opfit {

std::optional<Graph> as_adjusted(const Assessment& assessment) {
  const Graph& graph = assessment.layers.graph();
  std::map<LayerId, Attributes> changes;
  for (const Finding& finding : assessment.findings) {
    for (const auto& [name, value] : finding.reason.rule->sets)
      changes[finding.layer].emplace_back(name, static_cast<float>(value));
  }
  if (changes.empty()) return std::nullopt;
  const auto name_of_value = [&](ValueId value) {
    return value == kAbsent ? std::string() : graph.value(value).name;
  };
  Edit edit;
  for (auto& [id, attributes] : changes) {
    const Node& node = assessment.layers.node(id);
    edit.nodes.push_back({.name = node.name,
                          .op = node.op,
                          .domain = node.domain,
                          .inputs = transformed(node.inputs, name_of_value),
                          .outputs = transformed(node.outputs, name_of_value),
                          .attributes = std::move(attributes),
                          .like = &node});
  }
  return edited(graph, edit);
}

}  // namespace opfit
