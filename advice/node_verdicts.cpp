#include "advice/node_verdicts.h"

#include <algorithm>
#include <array>

namespace opfit {
namespace {

std::vector<LayerId> earliest_layers(const Layers& layers, const Plan& plan) {
  std::vector<LayerId> layer_of(layers.graph().nodes().size(), kAbsent);
  for (LayerId id = 0; id < layers.size(); ++id) {
    for (const NodeId node : layers[id].nodes) {
      if (layer_of[node] == kAbsent || plan.piece_of(id) < plan.piece_of(layer_of[node]))
        layer_of[node] = id;
    }
  }
  return layer_of;
}

Site merged(Site one, Site other) {
  if (one == other) return one;
  const bool touches_target = one == Site::kTarget || other == Site::kTarget || one == Site::kMixed;
  return touches_target ? Site::kMixed : Site::kBlocked;
}

}  // namespace

std::string_view name_of(Site site) {
  return std::array{
      "target", "fallback", "blocked", "mixed", "folded", "dead"}[static_cast<std::size_t>(site)];
}

std::vector<NodeVerdict> node_verdicts(const Layers& layers, const Verdicts& verdicts,
                                       const Plan& plan) {
  const Graph& graph = layers.graph();
  if (graph.file_nodes().empty()) return {};
  const std::vector<LayerId> layer_of = earliest_layers(layers, plan);
  std::vector<NodeVerdict> nodes(graph.file_nodes().size());
  for (NodeId node = 0; node < layer_of.size(); ++node) {
    const LayerId id = layer_of[node];
    if (id == kAbsent) continue;
    const Site site = plan.is_on_target(id)                             ? Site::kTarget
                      : verdicts.blocked[id] && node == layers[id].node ? Site::kBlocked
                                                                        : Site::kFallback;
    NodeVerdict& verdict = nodes[graph.node(node).origin->index];
    if (verdict.layers.empty()) verdict = {site, plan.piece_of(id)};
    verdict.site = merged(verdict.site, site);
    if (verdict.subgraph != plan.piece_of(id)) verdict.subgraph.reset();
    if (verdict.layers.empty() || verdict.layers.back() != id) verdict.layers.push_back(id);
  }
  const auto is_constant = [&](ValueId value) {
    return layers.analysis().constants().contains(value);
  };
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const std::vector<ValueId>& outputs = graph.file_nodes()[index].outputs;
    if (nodes[index].layers.empty() && std::ranges::none_of(outputs, is_constant))
      nodes[index].site = Site::kDead;
  }
  return nodes;
}

}  // namespace opfit
