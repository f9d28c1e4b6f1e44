#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/analysis/layers.h"

namespace opfit {

// Modules of the source model whose paths differ only in their numbers.
struct ModuleGroup {
  std::string path;  // with '*' for the numbers, unless there is just one module
  std::size_t layers = 0;
};

// The largest first. Layers whose exporter left no path are in none.
std::vector<ModuleGroup> group_by_module(const Layers& layers, std::span<const LayerId> members);

}  // namespace opfit
