// An invalid model is repaired before anything else is tried on it.
#pragma once

#include <vector>

#include "transform/fix/recipe.h"

namespace opfit::rewrites {

// Applies those of `allowed` that are repairs, wherever they can be.
Outcome repaired(TrialPtr trial, const std::vector<const Rewrite*>& allowed);

// kAbsent if there is none. An operator that opfit does not know may still be valid.
LayerId first_invalid_layer(const Layers& layers);

}  // namespace opfit::rewrites
