#pragma once

#include "targets/document.h"
#include "targets/target.h"

namespace opfit {

// `section` may be null.
BoardMemory read_memory(const Document* section);

}  // namespace opfit
