#include "transform/fix/remedies.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "advice/size_flags.h"
#include "core/analysis/macs.h"
#include "core/analysis/model.h"
#include "core/analysis/reach.h"
#include "core/base/attempt.h"
#include "core/base/sort_unique.h"
#include "core/base/transformed.h"
#include "partition/order.h"
#include "transform/fix/interface.h"
#include "transform/fix/trial.h"

namespace opfit {
namespace {

constexpr std::size_t kMostTensorsToCutAt = 32;

// `chosen`, and all behind it.
std::vector<bool> with_all_behind(const Layers& layers, std::vector<bool> chosen) {
  for (LayerId id = 0; id < layers.size(); ++id)
    for_each_predecessor(layers, id,
                         [&](LayerId earlier) { chosen[id] = chosen[id] || chosen[earlier]; });
  return chosen;
}

// `surplus`, and post-processing that is off the target or has a warning, with all behind them.
std::vector<bool> troubled_tail(const Assessment& assessment, const std::vector<bool>& surplus) {
  const Layers& layers = assessment.layers;
  const std::vector<bool> tail = find_tail(layers, surplus);
  std::vector<bool> troubled = surplus;
  for (const Finding& finding : assessment.findings) {
    if (finding.layer != kAbsent && finding.severity == Severity::kWarning && tail[finding.layer])
      troubled[finding.layer] = true;
  }
  for (LayerId id = 0; id < layers.size(); ++id) {
    if (tail[id] && !assessment.placement.plan.is_on_target(id)) troubled[id] = true;
  }
  return with_all_behind(layers, std::move(troubled));
}

TailCut cut_without(const Assessment& assessment, const std::vector<bool>& surplus) {
  const Layers& layers = assessment.layers;
  const std::vector<bool> troubled = troubled_tail(assessment, surplus);
  TailCut cut;
  const auto stays = [&](ValueId value) {
    return layers.producer(value) != kAbsent && !troubled[layers.producer(value)];
  };
  for (LayerId id = 0; id < layers.size(); ++id) {
    if (!troubled[id]) continue;
    cut.layers.push_back(id);
    std::ranges::copy_if(layers[id].reads, std::back_inserter(cut.tensors), stays);
  }
  const auto is_from_target = [&](ValueId value) {
    return assessment.placement.plan.is_on_target(layers.producer(value));
  };
  if (std::ranges::none_of(cut.tensors, is_from_target)) return {};
  std::ranges::copy_if(layers.graph().outputs(), std::back_inserter(cut.tensors), stays);
  sort_unique(cut.tensors);
  return cut.tensors.size() <= kMostTensorsToCutAt ? cut : TailCut{};
}

// Without its readers a layer may be judged otherwise, so the cut is tried.
bool leaves_one_subgraph(const Assessment& assessment, const TailCut& cut) {
  const Analysis& analysis = assessment.layers.analysis();
  const auto names =
      transformed(cut.tensors, [&](ValueId value) { return analysis.graph().value(value).name; });
  const auto subgraphs = attempt([&] {
    const Model trunk(rewrites::cut_at(analysis, names), given_sizes(analysis));
    const Target& target = assessment.target;
    return place(trunk.layers, target, judge(trunk.layers, target)).plan.count(true);
  });
  return subgraphs.value == 1U;
}

// The layers that come back to the target after it was left, and all behind them.
std::vector<bool> beyond_the_first_subgraph(const Layers& layers, const Plan& plan) {
  enum Leg : std::uint8_t { kBefore, kInside, kAfter, kBack };
  std::vector<Leg> legs(layers.size(), kBefore);
  std::vector<bool> beyond(layers.size());
  for (LayerId id = 0; id < layers.size(); ++id) {
    Leg& leg = legs[id];
    for_each_predecessor(layers, id, [&](LayerId earlier) { leg = std::max(leg, legs[earlier]); });
    if (plan.is_on_target(id)) {
      leg = leg <= kInside ? kInside : kBack;
    } else if (leg == kInside) {
      leg = kAfter;
    }
    beyond[id] = leg == kBack;
  }
  return beyond;
}

Price price_of_the_heaviest_subgraph(const Assessment& assessment, const Plan& plan) {
  const Layers& layers = assessment.layers;
  std::vector<double> macs(plan.pieces().size());
  for (LayerId id = 0; id < layers.size(); ++id) {
    if (plan.is_on_target(id)) macs[plan.piece_of(id)] += count_macs(layers, id).value_or(0);
  }
  const auto heaviest = static_cast<std::size_t>(std::ranges::max_element(macs) - macs.begin());
  std::vector<bool> kept(layers.size());
  for (const LayerId id : plan.pieces()[heaviest].layers) kept[id] = plan.is_on_target(id);
  return price(layers, Plan(layers, kept, assessment.verdicts.fusions), DType::kUnknown);
}

// Empty unless all subgraphs but the first lie in a tail that has little of the compute.
TailCut cut_to_one_subgraph(const Assessment& assessment, const Plan& vendor) {
  const Layers& layers = assessment.layers;
  TailCut cut = cut_without(assessment, beyond_the_first_subgraph(layers, vendor));
  double lost = 0;
  for (const LayerId id : cut.layers) lost += count_macs(layers, id).value_or(0);
  const bool is_light =
      rewrites::is_nearly_all(assessment.price.macs - lost, assessment.price.macs);
  if (cut.tensors.empty() || !is_light || !leaves_one_subgraph(assessment, cut)) return {};
  return cut;
}

}  // namespace

void add_cut(Assessment& assessment) {
  const Layers& layers = assessment.layers;
  std::optional<Placement> placed_again;
  const bool loads_one = !assessment.target.one_subgraph.empty();
  // The vendor's compiler is what gets the model that was cut, whatever this report's placement.
  if (loads_one && assessment.moved > 0)
    placed_again = place(layers, assessment.target, assessment.verdicts);
  const Plan& vendor = placed_again ? placed_again->plan : assessment.placement.plan;
  if (loads_one && vendor.count(true) > 1) {
    assessment.single = price_of_the_heaviest_subgraph(assessment, vendor);
    assessment.cut = cut_to_one_subgraph(assessment, vendor);
  } else {
    assessment.cut = cut_without(assessment, std::vector<bool>(layers.size()));
  }
}

}  // namespace opfit
