#pragma once

#include <functional>

#include "advice/fix/recipe.h"

namespace opfit::rewrites {

// Whether a rewrite may be used at a site.
struct Menu {
  std::vector<const Rewrite*> rewrites;
  std::function<bool(const Rewrite&, const Name& site)> is_barred =
      [](const Rewrite&, const Name&) { return false; };
};

// Applies every rewrite whose new layers meet more of the target's rules than the old ones did,
// until none does. Whether the model gains by it is not asked.
Outcome reach(TrialPtr start, const Menu& menu);

}  // namespace opfit::rewrites
