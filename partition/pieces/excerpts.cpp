#include "partition/pieces/excerpts.h"

#include <algorithm>
#include <unordered_set>

#include "core/base/sort_unique.h"
#include "core/ops/quantized_form.h"

namespace opfit {
namespace {

// A constant that takes more stays the nodes that compute it.
constexpr std::int64_t kMostComputedElements = std::int64_t{1} << 25;

}  // namespace

// Vendors' tools read a weight's format from its DequantizeLinear, so that and what follows stay.
Excerpter::Excerpter(const Layers& layers)
    : layers_(layers), keeps_its_form_(layers.graph().nodes().size()) {
  const Graph& graph = layers.graph();
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    const Node& node = graph.node(id);
    if (layers.analysis().role(id) != Role::kFolded ||
        layers.analysis().traits(id).is(ops::kMeasure))
      continue;
    bool is_converted = ops::is_conversion(node);
    bool reads_constants = true;
    for (const ValueId read : node.reads()) {
      const NodeId producer = graph.value(read).producer;
      is_converted = is_converted || (producer != kAbsent && keeps_its_form_[producer]);
      reads_constants = reads_constants && layers.analysis().constants().contains(read);
    }
    keeps_its_form_[id] = is_converted && reads_constants;
  }
}

// All of a node's results are computed, or none: a copied node would define the others twice.
bool Excerpter::add_computed(const Node& node, ValueId wanted, Excerpt& excerpt) const {
  const Constants& constants = layers_.analysis().constants();
  for (const ValueId output : node.outputs) {
    if (output != kAbsent && output != wanted && !constants.find(output, kMostComputedElements))
      return false;
  }
  std::optional<Tensor> value = constants.find(wanted, kMostComputedElements);
  if (value) excerpt.computed.emplace_back(wanted, std::move(*value));
  return value.has_value();
}

void Excerpter::add_constants(std::vector<ValueId> pending, Excerpt& excerpt) const {
  const Graph& graph = layers_.graph();
  std::unordered_set<ValueId> seen;
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const ValueId id = pending[next];
    if (!layers_.analysis().constants().contains(id) || !seen.insert(id).second) continue;
    const NodeId producer = graph.value(id).producer;
    if (graph.value(id).stored) {
      excerpt.stored.push_back(id);
    } else if (keeps_its_form_[producer] || !add_computed(graph.node(producer), id, excerpt)) {
      excerpt.nodes.push_back(producer);
      std::ranges::copy(graph.node(producer).reads(), std::back_inserter(pending));
    }
  }
}

Excerpt Excerpter::excerpt(const Piece& piece, const Boundary& boundary) const {
  const Analysis& analysis = layers_.analysis();
  Excerpt excerpt;
  std::vector<ValueId> needed = boundary.outputs;
  for (const LayerId id : piece.layers) {
    for (const NodeId node : layers_[id].nodes) {
      excerpt.nodes.push_back(node);
      std::ranges::copy(layers_.graph().node(node).reads(), std::back_inserter(needed));
    }
    // A TFLite file states every shape, and flags may have changed them.
    if (analysis.fault(layers_[id].node) == nullptr && !layers_.node(id).is_tflite()) continue;
    for (const ValueId output : layers_.node(id).outputs) {
      const bool is_inner = output != kAbsent && std::ranges::count(boundary.outputs, output) == 0;
      if (is_inner && analysis.type(output).is_known())
        excerpt.annotated.push_back({output, analysis.type(output)});
    }
  }
  add_constants(std::move(needed), excerpt);
  sort_unique(excerpt.nodes);
  for (const ValueId input : boundary.inputs)
    excerpt.inputs.push_back({input, analysis.type(input)});
  for (const ValueId output : boundary.outputs)
    excerpt.outputs.push_back({output, analysis.type(output)});
  return excerpt;
}

}  // namespace opfit
