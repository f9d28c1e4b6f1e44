// Makes one step of a layer and as many of the element-wise layers after it as a chain can take.
#pragma once

#include <span>
#include <vector>

#include "executor/planning/head.h"

namespace opfit::executor {

// A chain of `nodes` on tensors that are ready, with no kernel in front.
std::optional<Head> chain_head(const Schedule& schedule, std::span<const NodeId> nodes);

// Extends the head, which computes all of layer `first`. Gives the layers that it now computes.
std::vector<LayerId> fuse_readers(const Layers& layers, LayerId first, ChainBuilder& builder);

void add_fused(Schedule& schedule, Head head, const Node& node, std::string label);

}  // namespace opfit::executor
