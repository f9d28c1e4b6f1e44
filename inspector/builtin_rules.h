// Rules that hold whatever the target. Each has a page in docs/rules.md.
#pragma once

#include <span>
#include <string_view>

#include "targets/target.h"

namespace opfit {

std::span<const Rule> builtin_rules();
// `id` must be one of them.
const Rule& builtin_rule(std::string_view id);

// Whether it is the reason of a layer that the target can run, and that --placement has moved.
inline bool is_a_choice(const Rule& rule) {
  return rule.id == "placement.fastest" || rule.id == "placement.single";
}

}  // namespace opfit
