#include "core/model/node_order.h"

#include <fmt/format.h>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <utility>

#include "core/base/error.h"

namespace opfit {
namespace {

// Edges lead from a node to its producers, so a search finishes the producers first.
using Dependencies = boost::compressed_sparse_row_graph<>;

struct Finisher : boost::default_dfs_visitor {
  std::span<const Node> nodes;
  std::vector<NodeId>* order;

  void finish_vertex(NodeId node, const Dependencies& /*graph*/) const { order->push_back(node); }

  void back_edge(Dependencies::edge_descriptor edge, const Dependencies& graph) const {
    throw Error::refusal(
        fmt::format("the graph has a cycle: this node reads {}, which depends on it",
                    describe(nodes[boost::target(edge, graph)])),
        describe(nodes[boost::source(edge, graph)]),
        "Export the model again; if it was edited, check the edit's tensor names.");
  }
};

}  // namespace

std::vector<NodeId> dependency_order(std::span<const Node> nodes, std::span<const Value> values) {
  std::vector<std::pair<NodeId, NodeId>> edges;
  for (NodeId id = 0; id < nodes.size(); ++id) {
    for (const ValueId value : nodes[id].reads()) {
      if (values[value].producer != kAbsent) edges.emplace_back(id, values[value].producer);
    }
  }
  const Dependencies graph(boost::edges_are_sorted, edges.begin(), edges.end(), nodes.size());
  std::vector<NodeId> order;
  boost::depth_first_search(graph, boost::visitor(Finisher{{}, nodes, &order}));
  return order;
}

}  // namespace opfit
