#pragma once

#include <ostream>
#include <span>

#include "targets/target.h"

namespace opfit {

void write_target_list(std::ostream& out, std::span<const Target> targets);
// Its parameters, operators, patterns and rules, with the limits worked out.
void write_target(std::ostream& out, const Target& target);

}  // namespace opfit
