#pragma once

#include "targets/document.h"

namespace opfit {

// Throws if `child` means to change a rule, a pattern or a parameter that `parent` does not have.
// Such a misspelling would otherwise change nothing, in silence.
void check_overrides(const Document& parent, const Document& child);

}  // namespace opfit
