#include "partition/single.h"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <utility>

#include "core/analysis/macs.h"
#include "inspector/builtin_rules.h"
#include "partition/order.h"
#include "partition/segments.h"
#include "partition/time/minimum_cut.h"

namespace opfit {
namespace {

// All layers together weigh this share of the compute, so their number only settles ties.
constexpr double kShareForTies = 1e-9;
// After this many subgraphs that the rules have broken up, the search only narrows the last.
constexpr int kMostFreshStarts = 8;

struct LayerWeights {
  explicit LayerWeights(const Layers& layers) {
    std::vector<std::optional<double>> macs;
    double heaviest = 1;
    for (LayerId id = 0; id < layers.size(); ++id)
      heaviest = std::max(heaviest, macs.emplace_back(count_macs(layers, id)).value_or(0));
    double total = 1;
    for (const std::optional<double>& count : macs)
      total += of.emplace_back(count.value_or(heaviest));
    ties = total * kShareForTies;
    for (double& weight : of) weight += ties / static_cast<double>(layers.size());
  }

  double sum(const std::vector<bool>& chosen) const {
    double total = 0;
    for (LayerId id = 0; id < of.size(); ++id) total += chosen[id] ? of[id] : 0;
    return total;
  }

  std::vector<double> of;
  double ties = 0;
};

// A subgraph splits a model into what runs before it, in it and after it. So each layer has two
// truths, "not before" and "after", which both pass on to its readers, and is inside where they
// differ. The heaviest closure of those implications is a minimum cut.
std::vector<bool> heaviest_subgraph(const Layers& layers, const query::Fusions& fusions,
                                    const std::vector<bool>& allowed, const LayerWeights& weights) {
  const auto not_before = [&](LayerId id) { return 2 + (2 * fusions.members_with(id).back()); };
  const auto after = [&](LayerId id) { return not_before(id) + (allowed[id] ? 1 : 0); };
  FlowNetwork network{.vertices = 2 + (2 * layers.size())};
  const auto imply = [&](std::size_t from, std::size_t to) {
    if (from != to) network.edges.push_back({from, to, std::numeric_limits<double>::infinity()});
  };
  for (LayerId id = 0; id < layers.size(); ++id) {
    for_each_predecessor(layers, id, [&](LayerId earlier) {
      imply(not_before(earlier), not_before(id));
      imply(after(earlier), after(id));
    });
    if (!allowed[id]) continue;
    imply(after(id), not_before(id));
    network.edges.push_back({FlowNetwork::kSource, not_before(id), weights.of[id]});
    network.edges.push_back({after(id), FlowNetwork::kSink, weights.of[id]});
  }
  const std::vector<bool> holds = minimum_cut(network);
  std::vector<bool> inside(layers.size());
  for (LayerId id = 0; id < layers.size(); ++id)
    inside[id] = holds[not_before(id)] && !holds[after(id)];
  return inside;
}

std::vector<bool> target_layers_of(const Plan& plan, std::size_t layers) {
  std::vector<bool> on_target(layers);
  for (LayerId id = 0; id < layers; ++id) on_target[id] = plan.is_on_target(id);
  return on_target;
}

// The spec's rules may take layers out of a subgraph, or break it in two. Each round does without
// those.
Placement heaviest_settled(const Layers& layers, const Target& target, const Verdicts& verdicts,
                           std::vector<bool> allowed, const std::vector<bool>& granted) {
  const LayerWeights weights(layers);
  std::optional<Placement> best;
  double best_weight = -1;
  for (int round = 0;; ++round) {
    const std::vector<bool> wanted = heaviest_subgraph(layers, verdicts.fusions, allowed, weights);
    Placement placement = place(layers, target, verdicts, {granted, wanted});
    const std::vector<bool> kept = target_layers_of(placement.plan, layers.size());
    if (placement.plan.count(true) <= 1 && weights.sum(kept) > best_weight) {
      best_weight = weights.sum(kept);
      best = std::move(placement);
    }
    const double slack = best_weight > 0 ? weights.ties : 0;
    if (best && best_weight + slack >= weights.sum(wanted)) return std::move(*best);
    for (LayerId id = 0; id < layers.size(); ++id)
      allowed[id] = kept[id] || (allowed[id] && !wanted[id] && round < kMostFreshStarts);
  }
}

// For each layer, a refused one on a path between it and the subgraph, or kAbsent.
std::vector<LayerId> barriers_of(const Layers& layers, const Plan& vendor, const Plan& single) {
  std::vector<LayerId> barriers(layers.size(), kAbsent);
  for (const bool goes_forwards : {true, false}) {
    std::vector<bool> is_linked = target_layers_of(single, layers.size());
    std::vector<LayerId> found(layers.size(), kAbsent);
    const auto pass_on = [&](LayerId from, LayerId to) {
      if (!is_linked[from]) return;
      is_linked[to] = true;
      if (found[from] != kAbsent && (found[to] == kAbsent || found[to] == to))
        found[to] = found[from];
      if (found[to] == kAbsent && !vendor.is_on_target(to)) found[to] = to;
      if (found[to] != kAbsent) barriers[to] = found[to];
    };
    for (std::size_t step = 0; step < layers.size(); ++step) {
      const LayerId id = goes_forwards ? step : layers.size() - 1 - step;
      for_each_predecessor(layers, id, [&](LayerId earlier) {
        goes_forwards ? pass_on(earlier, id) : pass_on(id, earlier);
      });
    }
  }
  return barriers;
}

// The subgraph is compiled on its own, so what was moved by choice is no lack of support.
void drop_findings_on_support(Placement& single, const Placement& vendor) {
  std::erase_if(single.findings, [&](const Finding& finding) {
    const auto is_alike = [&](const Finding& own) {
      return own.reason.rule == finding.reason.rule;
    };
    return asks_for(*finding.reason.rule, "target_share") &&
           std::ranges::none_of(vendor.findings, is_alike);
  });
}

}  // namespace

Placement place_single(const Layers& layers, const Target& target, const Verdicts& verdicts,
                       const Placement& vendor, const std::vector<bool>& granted) {
  if (vendor.plan.count(true) <= 1) return vendor;
  Placement single = heaviest_settled(layers, target, verdicts,
                                      target_layers_of(vendor.plan, layers.size()), granted);
  drop_findings_on_support(single, vendor);
  single.demotions = vendor.demotions;
  const std::vector<LayerId> barriers = barriers_of(layers, vendor.plan, single.plan);
  const Rule& rule = builtin_rule("placement.single");
  for (LayerId id = 0; id < layers.size(); ++id) {
    if (!vendor.plan.is_on_target(id) || single.plan.is_on_target(id)) continue;
    Reason reason{.rule = &rule};
    if (barriers[id] != kAbsent)
      reason.shortfall.seen = describe(layers.node(barriers[id])) + " lies between them";
    single.demotions[id] = {std::move(reason)};
  }
  return single;
}

}  // namespace opfit
