#pragma once

#include <span>
#include <vector>

#include "core/model/graph.h"

namespace opfit {

// The nodes' indices, producers first. An order that is already valid is kept. Throws on a cycle.
std::vector<NodeId> dependency_order(std::span<const Node> nodes, std::span<const Value> values);

}  // namespace opfit
