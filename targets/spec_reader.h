#pragma once

#include "targets/document.h"
#include "targets/target.h"

namespace opfit {

// Checks one file's version and keys, and writes out its shorthands so that it can be merged.
// One that extends another and has no name of its own gets `default_name`.
void prepare_spec(Document& spec, const std::string& default_name);

// Whether it is only there to be extended.
bool is_abstract(const Document& spec);

// `spec` has been prepared and merged with what it extends.
Target read_target(const Document& spec);

}  // namespace opfit
