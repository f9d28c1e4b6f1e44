#include "partition/time/minimum_cut.h"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/push_relabel_max_flow.hpp>
#include <boost/range/iterator_range.hpp>
#include <cmath>
#include <cstdint>

namespace opfit {
namespace {

// Flows are integers, so that a full edge has exactly nothing left. All weights together
// come to this many units, which leaves each its 15 digits.
constexpr double kUnits = 0x1p52;

struct Arc {
  std::size_t id = 0;  // twice its edge's index, and one more for the way back
  std::int64_t capacity = 0;
  std::int64_t residual = 0;
};

using Arcs = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Arc>;
using ArcRef = Arcs::edge_descriptor;

Arcs arcs_of(const FlowNetwork& network) {
  double total = 0;
  for (const FlowNetwork::Edge& edge : network.edges)
    total += std::isinf(edge.weight) ? 0 : edge.weight;
  std::vector<std::pair<std::size_t, std::size_t>> ends;
  std::vector<Arc> arcs;
  for (const auto& [from, to, weight] : network.edges) {
    const double share = std::isinf(weight) ? 2 : weight > 0 ? weight / total : 0;
    ends.emplace_back(from, to);
    arcs.push_back({arcs.size(), std::llround(share * kUnits)});
    ends.emplace_back(to, from);
    arcs.push_back({arcs.size()});
  }
  return {boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(), arcs.begin(),
          network.vertices};
}

// For each arc, by its index in the graph, the one that goes back.
std::vector<ArcRef> reverses_of(const Arcs& arcs) {
  std::vector<ArcRef> by_id(num_edges(arcs));
  for (const ArcRef arc : boost::make_iterator_range(edges(arcs))) by_id[arcs[arc].id] = arc;
  std::vector<ArcRef> reverses;
  reverses.reserve(by_id.size());
  for (const ArcRef arc : boost::make_iterator_range(edges(arcs)))
    reverses.push_back(by_id[arcs[arc].id ^ 1]);
  return reverses;
}

}  // namespace

std::vector<bool> minimum_cut(const FlowNetwork& network) {
  Arcs arcs = arcs_of(network);
  std::vector<ArcRef> reverses = reverses_of(arcs);
  const auto reverse_of =
      boost::make_iterator_property_map(reverses.begin(), get(boost::edge_index, arcs));
  // Path-based methods take quadratic time on a long chain of layers that each gain a little.
  boost::push_relabel_max_flow(arcs, FlowNetwork::kSource, FlowNetwork::kSink,
                               get(&Arc::capacity, arcs), get(&Arc::residual, arcs), reverse_of,
                               get(boost::vertex_index, arcs));

  // The sink's side is all that could still send it something.
  std::vector<bool> with_source(network.vertices, true);
  with_source[FlowNetwork::kSink] = false;
  for (std::vector<std::size_t> open{FlowNetwork::kSink}; !open.empty();) {
    const std::size_t vertex = open.back();
    open.pop_back();
    for (const ArcRef arc : boost::make_iterator_range(out_edges(vertex, arcs))) {
      const std::size_t sender = target(arc, arcs);
      if (!with_source[sender] || arcs[reverse_of[arc]].residual == 0) continue;
      with_source[sender] = false;
      open.push_back(sender);
    }
  }
  return with_source;
}

}  // namespace opfit
