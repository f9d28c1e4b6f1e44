#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace opfit {

// Makes sure that no signal which a user can expect ends the program before it has cleaned up.
void set_up_signals();

// Returns the exit code: 0 if the job was done, 1 if a check failed, and 2, with a message on
// `err`, if it could not be done.
int run_command_line(std::vector<std::string> arguments, std::ostream& out, std::ostream& err,
                     bool err_is_terminal = false);

}  // namespace opfit
