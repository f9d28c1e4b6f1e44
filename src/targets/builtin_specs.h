#pragma once

#include <span>

#include "base/embedded_file.h"

namespace opfit {

// The specs in target_specs/.
std::span<const EmbeddedFile> builtin_specs();

}  // namespace opfit
