// How one spec takes over from another.
#pragma once

#include "targets/document.h"

namespace opfit {

// Takes from `child` its changes to what `parent` has `retired`, so that a stored spec still opens.
void drop_retired_overrides(const Document& parent, Document& child);

// Throws if `child` means to change a rule, a pattern or a parameter that `parent` does not have.
// Such a misspelling would otherwise change nothing, in silence.
void check_overrides(const Document& parent, const Document& child);

// `parent`, without what holds for it alone, and overridden by `child`.
Document inherit(Document parent, Document child);

// Gives `fallback` the values that `spec` has for the parameters in its `fallback_shares`.
void share_figures(const Document& spec, Document& fallback);

}  // namespace opfit
