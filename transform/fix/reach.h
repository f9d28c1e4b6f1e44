#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "transform/fix/recipe.h"

namespace opfit::rewrites {

inline constexpr double kModestGrowth = 4;
inline constexpr double kAnyGrowth = std::numeric_limits<double>::infinity();

// Whether a rewrite may be used at a site.
struct Menu {
  std::vector<const Rewrite*> rewrites;
  std::function<bool(const Rewrite&, const Name& site)> is_barred =
      [](const Rewrite&, const Name&) { return false; };
  double most_growth = kModestGrowth;  // of a layer's weights, as a factor
};

// Whether some variant at one of the model's sites has larger weights, so that `most_growth`
// matters.
bool may_grow_weights(const Trial& trial, const Menu& menu);

// Applies every rewrite whose new layers meet more of the target's rules than the old ones did,
// until none does. Whether the model gains by it is not asked.
Outcome reach(TrialPtr start, const Menu& menu);

// Applies those of `allowed` that are repairs, wherever they can be. An invalid model is repaired
// before anything else is tried on it.
Outcome repaired(TrialPtr trial, const std::vector<const Rewrite*>& allowed);

// kAbsent if there is none. An operator that opfit does not know may still be valid.
LayerId first_invalid_layer(const Layers& layers);

}  // namespace opfit::rewrites
