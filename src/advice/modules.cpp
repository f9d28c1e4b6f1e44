#include "advice/modules.h"

#include <algorithm>
#include <cctype>
#include <unordered_map>

#include "model/module_path.h"

namespace opfit {
namespace {

std::string without_numbers(std::string_view path) {
  std::string pattern;
  for (const char letter : path) {
    if (std::isdigit(static_cast<unsigned char>(letter)) == 0) {
      pattern += letter;
    } else if (!pattern.ends_with('*')) {
      pattern += '*';
    }
  }
  return pattern;
}

}  // namespace

std::vector<ModuleGroup> group_by_module(const Layers& layers, std::span<const LayerId> members) {
  std::vector<ModuleGroup> groups;
  std::unordered_map<std::string, std::size_t> by_pattern;
  for (const LayerId id : members) {
    const std::string path = module_path(layers.node(id));
    if (path.empty()) continue;
    const auto [entry, is_new] = by_pattern.emplace(without_numbers(path), groups.size());
    if (is_new) groups.push_back({path});
    ModuleGroup& group = groups[entry->second];
    if (group.path != path) group.path = entry->first;
    ++group.layers;
  }
  std::ranges::stable_sort(groups, std::greater{}, &ModuleGroup::layers);
  return groups;
}

}  // namespace opfit
