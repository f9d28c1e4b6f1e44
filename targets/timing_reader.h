#pragma once

#include <optional>

#include "targets/definitions.h"
#include "targets/target.h"

namespace opfit {

// A spec's `time` section, with its figures. Empty if it has none.
std::optional<Timing> read_timing(const Document& spec, Definitions& definitions);

}  // namespace opfit
