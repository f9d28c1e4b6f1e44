#include "partition/pieces/piece_state.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/analysis/tflite_layers.h"
#include "core/base/error.h"
#include "core/base/sort_unique.h"
#include "core/model/tflite/operators.h"

namespace opfit {
namespace {

[[noreturn]] void refuse_crossing(const Value& state) {
  throw Error(fmt::format("the state '{}' would have to pass between pieces", state.name), "",
              "Give the whole model to the vendor's compiler, or make that state an input and an "
              "output of the model.");
}

bool may_change_state(const Node& node) {
  return node.has_state && !node.inputs.empty() && !tflite::is_builtin(node, "READ_VARIABLE") &&
         !tflite::is_builtin(node, "HASHTABLE_FIND");
}

}  // namespace

PieceState::PieceState(const Layers& layers, const Plan& plan)
    : layers_(layers), borrowed_(plan.pieces().size()) {
  const Graph& graph = layers.graph();
  std::map<std::string, std::size_t> first_pieces;  // by resource
  std::map<ValueId, std::size_t> owners;            // of variable tensors
  std::vector<NodeId> initialisers;
  for (std::size_t piece = 0; piece < borrowed_.size(); ++piece) {
    bool has_changes = false;
    std::vector<NodeId>& borrowed = borrowed_[piece];
    for (const LayerId id : plan.pieces()[piece].layers) {
      const Node& node = layers.node(id);
      if (!node.has_state) continue;
      if (tflite::is_builtin(node, "CALL_ONCE")) initialisers.push_back(layers[id].node);
      has_changes = has_changes || may_change_state(node);
      for (const ValueId read : node.reads()) {
        const Value& value = graph.value(read);
        if (value.storage == Storage::kVariable &&
            owners.emplace(read, piece).first->second != piece)
          refuse_crossing(value);
        const std::optional<std::string> key = resource_key(graph, read);
        if (!key) continue;
        borrowed.push_back(value.producer);
        if (first_pieces.emplace(*key, piece).first->second != piece)
          shared_.emplace_back(graph.node(value.producer).text("shared_name", *key));
      }
    }
    // Until a piece has changed a variable, giving the first values again changes nothing.
    if (!borrowed.empty())
      borrowed.insert(borrowed.end(), initialisers.begin(), initialisers.end());
    if (has_changes) initialisers.clear();
  }
  sort_unique(shared_);
}

std::vector<Boundary> PieceState::without_handles(std::vector<Boundary> boundaries) const {
  const Graph& graph = layers_.graph();
  const auto is_handle = [&](ValueId id) {
    const Value& value = graph.value(id);
    if (value.declared.container != tflite::kResource || value.producer == kAbsent) return false;
    if (!resource_key(graph, id)) refuse_crossing(value);
    return true;
  };
  for (Boundary& boundary : boundaries) {
    std::erase_if(boundary.inputs, is_handle);
    std::erase_if(boundary.outputs,
                  [&](ValueId id) { return !layers_.is_graph_output(id) && is_handle(id); });
  }
  return boundaries;
}

void PieceState::complete(std::size_t piece, Excerpt& excerpt) const {
  excerpt.nodes.insert(excerpt.nodes.end(), borrowed_[piece].begin(), borrowed_[piece].end());
  sort_unique(excerpt.nodes);
}

}  // namespace opfit
