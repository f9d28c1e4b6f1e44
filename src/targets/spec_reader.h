#pragma once

#include "targets/document.h"
#include "targets/target.h"

namespace opfit {

// Checks one file's version and keys, and writes out its shorthands so that it can be merged.
void prepare_spec(Document& spec);

// `spec` has been prepared and merged with what it extends.
Target read_target(const Document& spec);

}  // namespace opfit
