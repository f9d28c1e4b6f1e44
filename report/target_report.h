#pragma once

#include <ostream>
#include <span>

#include "targets/target.h"

namespace opfit {

void write_target_list(std::ostream& out, std::span<const Target> targets);

// Its parameters, operator table, patterns and rules, with the limits worked out.
void write_target(std::ostream& out, const Target& target);
// The same as a page of docs/.
void write_target_markdown(std::ostream& out, const Target& target);

void write_rule(std::ostream& out, const Rule& rule);

}  // namespace opfit
