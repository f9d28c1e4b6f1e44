#include "partition/time/cheapest_split.h"

#include <algorithm>
#include <map>

#include "core/base/sort_unique.h"
#include "partition/time/minimum_cut.h"

namespace opfit {
namespace {

constexpr std::size_t kTarget = FlowNetwork::kSource;
constexpr std::size_t kFallback = FlowNetwork::kSink;

// One vertex for each layer or fusion that is free to move. The others are their device's.
std::vector<std::size_t> add_layers(FlowNetwork& network, const Costs& costs,
                                    const std::vector<bool>& allowed,
                                    const query::Fusions& fusions) {
  std::vector<std::size_t> vertex_of(costs.on_target.size(), kFallback);
  for (LayerId id = 0; id < vertex_of.size(); ++id) {
    if (!allowed[id] || vertex_of[id] != kFallback) continue;
    const std::span<const LayerId> members = fusions.members_with(id);
    if (!std::ranges::all_of(members, [&](LayerId member) { return allowed[member]; })) continue;
    const bool is_free =
        std::ranges::all_of(members, [&](LayerId member) { return costs.is_comparable(member); });
    const std::size_t vertex = is_free ? network.vertices++ : kTarget;
    double gain = 0;
    for (const LayerId member : members) {
      vertex_of[member] = vertex;
      gain += costs.on_fallback[member].ms() - costs.on_target[member].ms();
    }
    if (!is_free) continue;
    network.edges.push_back(gain > 0 ? FlowNetwork::Edge{kTarget, vertex, gain}
                                     : FlowNetwork::Edge{vertex, kFallback, -gain});
  }
  return vertex_of;
}

// Every way from one end to another passes one edge, so the tensor is paid for once.
void add_transfer(FlowNetwork& network, const std::vector<std::size_t>& ends, double ms) {
  const bool is_settled = ends.size() < 2 || (ends[0] == kTarget && ends[1] == kFallback);
  if (is_settled || ms == 0) return;
  if (ends.size() == 2) {
    network.edges.push_back({ends[0], ends[1], ms});
    network.edges.push_back({ends[1], ends[0], ms});
    return;
  }
  const std::size_t in = network.vertices++;
  const std::size_t out = network.vertices++;
  network.edges.push_back({in, out, ms});
  for (const std::size_t end : ends) {
    // These weigh as much as the tensor's own edge, so they are never a better place to cut.
    network.edges.push_back({end, in, ms});
    network.edges.push_back({out, end, ms});
  }
}

}  // namespace

Split cheapest_split(const Costs& costs, const std::vector<bool>& allowed,
                     const query::Fusions& fusions) {
  FlowNetwork network;
  const std::vector<std::size_t> vertex_of = add_layers(network, costs, allowed, fusions);
  std::vector<std::size_t> ends;
  for (const Transfer& transfer : costs.transfers) {
    ends.assign(transfer.is_on_fallback ? 1 : 0, kFallback);
    for (const LayerId id : transfer.ends) ends.push_back(vertex_of[id]);
    sort_unique(ends);
    add_transfer(network, ends, transfer.ms);
  }
  const std::vector<bool> is_with_target = minimum_cut(network);
  Split split;
  for (LayerId id = 0; id < vertex_of.size(); ++id) {
    split.on_target.push_back(is_with_target[vertex_of[id]]);
    split.ms += costs.of(id, split.on_target[id]).ms();
  }
  for (const Transfer& transfer : costs.transfers) {
    split.ms += transfer.ms_with(
        std::ranges::count_if(transfer.ends, [&](LayerId id) { return split.on_target[id]; }));
  }
  return split;
}

std::vector<bool> pieces_worth_launching(const Costs& costs, const Plan& plan) {
  // For each transfer, its ends on the target: in all, and in each piece.
  std::vector<std::size_t> ends_on_target(costs.transfers.size());
  std::vector<std::map<std::size_t, std::size_t>> ends_in(plan.pieces().size());
  for (std::size_t index = 0; index < costs.transfers.size(); ++index) {
    for (const LayerId id : costs.transfers[index].ends) {
      if (!plan.is_on_target(id)) continue;
      ++ends_on_target[index];
      ++ends_in[plan.piece_of(id)][index];
    }
  }
  std::vector<bool> kept(costs.on_target.size());
  for (std::size_t at = 0; at < ends_in.size(); ++at) {
    const Piece& piece = plan.pieces()[at];
    if (!piece.on_target) continue;
    // Without it, the fallback pieces on its two sides become one.
    const double neighbours = (at > 0 ? 1 : 0) + (at + 1 < ends_in.size() ? 1 : 0);
    double gain = -costs.launch_ms - ((neighbours - 1) * costs.fallback_launch_ms);
    for (const LayerId id : piece.layers)
      gain += costs.on_fallback[id].ms() - costs.on_target[id].ms();
    for (const auto& [index, own] : ends_in[at]) {
      const Transfer& transfer = costs.transfers[index];
      gain +=
          transfer.ms_with(ends_on_target[index] - own) - transfer.ms_with(ends_on_target[index]);
    }
    if (gain >= 0 ||
        !std::ranges::all_of(piece.layers, [&](LayerId id) { return costs.is_comparable(id); })) {
      for (const LayerId id : piece.layers) kept[id] = true;
    } else {
      for (const auto& [index, own] : ends_in[at]) ends_on_target[index] -= own;
    }
  }
  return kept;
}

}  // namespace opfit
