#pragma once

#include <ostream>
#include <string_view>

namespace opfit {

// Writes `text` wrapped to a terminal's width, after `lead` and lined up under its end. Control
// characters in either are shown, not obeyed. What a user may copy stays on one line, however
// long: a command in backticks, and flags with their values.
void write_wrapped(std::ostream& out, std::string_view lead, std::string_view text);

}  // namespace opfit
