#include "core/model/graph.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/node_order.h"

namespace opfit {

std::vector<ValueId> Node::reads() const {
  std::vector<ValueId> values;
  values.reserve(inputs.size() + captures.size());
  std::ranges::remove_copy(inputs, std::back_inserter(values), kAbsent);
  values.insert(values.end(), captures.begin(), captures.end());
  return values;
}

const Attribute* Node::attribute(std::string_view key) const {
  for (const auto& [written, value] : attributes) {
    if (written == key) return &value;
  }
  return nullptr;
}

std::int64_t Node::integer(std::string_view key, std::int64_t otherwise) const {
  const auto* value = find<std::int64_t>(key);
  return value != nullptr ? *value : otherwise;
}

float Node::real(std::string_view key, float otherwise) const {
  const auto* value = find<float>(key);
  return value != nullptr ? *value : otherwise;
}

std::string_view Node::text(std::string_view key, std::string_view otherwise) const {
  const auto* value = find<std::string>(key);
  return value != nullptr ? std::string_view(*value) : otherwise;
}

std::vector<std::int64_t> Node::integers(std::string_view key) const {
  const auto* value = find<std::vector<std::int64_t>>(key);
  return value != nullptr ? *value : std::vector<std::int64_t>{};
}

const Graph* Node::body(std::string_view key) const {
  const auto* value = find<std::shared_ptr<const Graph>>(key);
  return value != nullptr ? value->get() : nullptr;
}

std::vector<const Graph*> Node::bodies() const {
  std::vector<const Graph*> graphs;
  for (const auto& entry : attributes) {
    if (const auto* graph = std::get_if<std::shared_ptr<const Graph>>(&entry.second)) {
      graphs.push_back(graph->get());
    }
  }
  return graphs;
}

Graph::Graph(Parts parts) {
  const std::vector<NodeId> order = dependency_order(parts.nodes, parts.values);
  if (!std::ranges::is_sorted(order)) {
    std::vector<Node> sorted;
    sorted.reserve(order.size());
    for (const NodeId id : order) {
      for (const ValueId output : parts.nodes[id].outputs) {
        if (output != kAbsent) parts.values[output].producer = sorted.size();
      }
      sorted.push_back(std::move(parts.nodes[id]));
    }
    parts.nodes = std::move(sorted);
  }
  parts_ = std::make_shared<const Parts>(std::move(parts));
}

ValueId Graph::find_value(std::string_view name) const {
  const auto found = std::ranges::find(values(), name, &Value::name);
  return found == values().end() ? kAbsent : found - values().begin();
}

std::string describe(const Origin& origin) {
  if (origin.name.empty()) return fmt::format("node {} ({})", origin.index, origin.op);
  return fmt::format("node {} '{}' ({})", origin.index, origin.name, origin.op);
}

std::string describe(const Node& node) {
  if (node.origin == nullptr) return node.op;
  return (node.op == node.origin->op ? "" : node.op + " from ") + describe(*node.origin);
}

std::string full_operator(const Node& node) {
  return node.domain.empty() ? fmt::format("{} at opset {}", node.op, node.opset)
                             : fmt::format("{}.{}", node.domain, node.op);
}

}  // namespace opfit
