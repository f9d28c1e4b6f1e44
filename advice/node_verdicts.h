// Placements as users see them: by the nodes of their file.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "inspector/verdicts.h"
#include "partition/plan.h"

namespace opfit {

enum class Site : std::uint8_t { kTarget, kFallback, kBlocked, kMixed, kFolded, kDead };

std::string_view name_of(Site site);

struct NodeVerdict {
  Site site = Site::kFolded;
  std::optional<std::size_t> subgraph;  // empty unless all of the node is in one
  std::vector<LayerId> layers;          // several for a function call
};

// One for each of the graph's file nodes. A copied DequantizeLinear is where its earliest copy is.
std::vector<NodeVerdict> node_verdicts(const Layers& layers, const Verdicts& verdicts,
                                       const Plan& plan);

}  // namespace opfit
