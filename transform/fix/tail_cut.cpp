#include "transform/fix/remedies.h"

#include <algorithm>

#include "core/analysis/reach.h"
#include "core/base/sort_unique.h"

namespace opfit {
namespace {

constexpr std::size_t kMostTensorsToCutAt = 16;

// Post-processing that is off the target or has a warning, with all behind it.
std::vector<bool> troubled_tail(const Assessment& assessment) {
  const Layers& layers = assessment.layers;
  const std::vector<bool> tail = find_tail(layers);
  std::vector<bool> troubled(layers.size());
  for (const Finding& finding : assessment.findings) {
    if (finding.layer != kAbsent && finding.severity == Severity::kWarning)
      troubled[finding.layer] = tail[finding.layer];
  }
  for (LayerId id = 0; id < layers.size(); ++id) {
    const auto is_troubled = [&](ValueId read) {
      return layers.producer(read) != kAbsent && troubled[layers.producer(read)];
    };
    troubled[id] = troubled[id] || (tail[id] && !assessment.placement.plan.is_on_target(id)) ||
                   std::ranges::any_of(layers[id].reads, is_troubled);
  }
  return troubled;
}

}  // namespace

TailCut find_cut(const Assessment& assessment) {
  const Layers& layers = assessment.layers;
  const std::vector<bool> troubled = troubled_tail(assessment);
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

}  // namespace opfit
