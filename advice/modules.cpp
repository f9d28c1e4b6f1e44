#include "advice/modules.h"

#include <algorithm>
#include <cctype>
#include <unordered_map>

namespace opfit {
namespace {

// Digits with a letter behind them, as in "conv2d", belong to a word.
std::string without_numbers(std::string_view path) {
  constexpr std::string_view kDigits = "0123456789";
  std::string pattern;
  while (!path.empty()) {
    const std::size_t start = std::min(path.find_first_of(kDigits), path.size());
    const std::size_t end = std::min(path.find_first_not_of(kDigits, start), path.size());
    const bool is_in_word =
        start == end ||
        (end < path.size() && std::isalpha(static_cast<unsigned char>(path[end])) != 0);
    pattern += path.substr(0, is_in_word ? end : start);
    if (!is_in_word) pattern += '*';
    path.remove_prefix(end);
  }
  return pattern;
}

}  // namespace

std::vector<ModuleGroup> group_by_module(const Layers& layers, std::span<const LayerId> members) {
  std::vector<ModuleGroup> groups;
  std::unordered_map<std::string, std::size_t> by_pattern;
  for (const LayerId id : members) {
    const std::string& path = layers.node(id).origin->module_path;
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
