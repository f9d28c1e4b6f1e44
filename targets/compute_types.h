#pragma once

#include <vector>

#include "targets/document.h"
#include "targets/target.h"

namespace opfit {

// The types of a spec's `computes_in`, which may be null. Without it, a chip that `quantizes_to` a
// type has that one, and any other that the spec speaks of. `target` must have its rules.
std::vector<DType> read_compute_types(const Document* field, const Target& target);

}  // namespace opfit
