#include "targets/overrides.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "targets/rule_reader.h"

namespace opfit {
namespace {

bool mentions(const Document& document, std::string_view word) {
  return document.text.find(word) != std::string::npos ||
         std::ranges::any_of(document.children,
                             [&](const Document& child) { return mentions(child, word); });
}

bool stands_alone(const Document& entry) {
  if (entry.form != Document::Form::kMap) return !is_switched_off(entry);
  return entry.find("check") != nullptr || entry.find("says") != nullptr ||
         entry.find("match") != nullptr;
}

}  // namespace

void check_overrides(const Document& parent, const Document& child) {
  for (const std::string_view section : {"params", "rules", "patterns", "partition"}) {
    const Document* own = child.find(section);
    if (own == nullptr) continue;
    std::vector<std::string_view> inherited;
    if (const Document* theirs = parent.find(section)) {
      for (const Document& entry : theirs->entries()) inherited.emplace_back(entry.key);
    }
    for (const Document& entry : own->entries()) {
      // A family may declare a parameter for its members' sake.
      const bool is_new = section == "params"
                              ? child.find("abstract") != nullptr || mentions(child, entry.key)
                              : stands_alone(entry);
      if (!is_new && std::ranges::count(inherited, entry.key) == 0) {
        entry.fail(fmt::format("'{}' is not among the inherited {}, and does nothing by itself",
                               entry.key, section),
                   did_you_mean(entry.key, inherited));
      }
    }
  }
}

}  // namespace opfit
