#include "core/analysis/tflite_layers.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/analysis/known_inputs.h"
#include "core/base/sort_unique.h"
#include "core/model/tflite/operators.h"
#include "core/ops/twin.h"

namespace opfit {
namespace {

Layer layer_of_operator(const Analysis& analysis, NodeId id) {
  const Graph& graph = analysis.graph();
  const Node& node = graph.node(id);
  const ops::Traits& own = analysis.traits(id);
  Layer layer{.op = plain_name(node), .traits = &own.plain(), .node = id, .nodes = {id}};
  if (own.has(ops::kStandsIn)) {
    layer.twin =
        std::make_shared<const Node>(ops::twin_of({own, node, KnownInputs(analysis, node.inputs)}));
  }
  const auto operand = [&](ValueId value) {
    const std::optional<StatedFormat> format = stated_format(graph, value);
    return Operand{value, format, format.has_value()};
  };
  for (const ValueId input : (layer.twin ? *layer.twin : node).inputs)
    layer.inputs.push_back(operand(input));
  for (const ValueId output : node.outputs) layer.outputs.push_back(operand(output));
  for (const ValueId read : node.reads()) {
    if (!analysis.constants().contains(read) && graph.value(read).storage == Storage::kOrdinary)
      layer.reads.push_back(read);
  }
  sort_unique(layer.reads);
  return layer;
}

// The one piece of state that a node touches. Empty if that may be any.
std::optional<std::string> state_touched(const Graph& graph, const Node& node) {
  if (!node.bodies().empty() || node.domain == tflite::kCustom) return std::nullopt;
  for (const ValueId read : node.reads()) {
    if (graph.value(read).storage == Storage::kVariable) return fmt::format("tensor {}", read);
  }
  return resource_key(graph, node.input(0));
}

// Layers on different variables need no order, unless a later one may touch them all.
void order_by_state(const Graph& graph, std::vector<Layer>& layers) {
  std::vector<std::pair<LayerId, std::optional<std::string>>> touches;
  bool is_one_chain = false;
  for (LayerId id = 0; id < layers.size(); ++id) {
    const Node& node = graph.node(layers[id].node);
    if (!node.has_state || resource_key(graph, node.output(0))) continue;
    std::optional<std::string> key = state_touched(graph, node);
    is_one_chain = is_one_chain || (!key && !touches.empty() && touches.back().second);
    touches.emplace_back(id, std::move(key));
  }
  std::map<std::string, LayerId> last;
  LayerId last_on_all = kAbsent;
  for (const auto& [id, key] : touches) {
    LayerId& before =
        key && !is_one_chain ? last.emplace(*key, last_on_all).first->second : last_on_all;
    layers[id].after = std::exchange(before, id);
  }
}

}  // namespace

std::vector<Layer> tflite_layers(const Analysis& analysis) {
  std::vector<Layer> layers;
  layers.reserve(analysis.graph().nodes().size());
  for (NodeId id = 0; id < analysis.graph().nodes().size(); ++id) {
    if (analysis.role(id) == Role::kWork) layers.push_back(layer_of_operator(analysis, id));
  }
  order_by_state(analysis.graph(), layers);
  return layers;
}

std::optional<std::string> resource_key(const Graph& graph, ValueId handle) {
  if (handle == kAbsent || graph.value(handle).producer == kAbsent) return std::nullopt;
  const Node& maker = graph.node(graph.value(handle).producer);
  if (tflite::is_builtin(maker, "HASHTABLE"))
    return fmt::format("table {}", maker.integer("table_id", 0));
  if (!tflite::is_builtin(maker, "VAR_HANDLE")) return std::nullopt;
  return fmt::format("variable {:?} {:?}", maker.text("container", ""),
                     maker.text("shared_name", ""));
}

}  // namespace opfit
