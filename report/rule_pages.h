#pragma once

#include <ostream>
#include <span>
#include <string>

#include "core/base/embedded_file.h"
#include "targets/target.h"

namespace opfit {

// The rule's section of docs/rules.md, then what each of `targets` makes of it. Throws, with the
// nearest id, if there is neither.
void write_rule_page(std::ostream& out, const std::string& id, std::span<const Target> targets);

// docs/rules.md.
std::span<const EmbeddedFile> rule_pages();

}  // namespace opfit
