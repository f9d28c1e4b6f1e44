#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace opfit {

// Returns the exit code: 0 if the job was done, 1 if a check failed, and 2, with a message on
// `err`, if it could not be done.
int run_command_line(std::vector<std::string> arguments, std::ostream& out, std::ostream& err,
                     bool err_is_terminal = false);

}  // namespace opfit
