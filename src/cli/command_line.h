#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace opfit {

// Returns the exit code: 0 if the job was done, and 2, with a message on `err`, if it could not be.
int run_command_line(std::vector<std::string> arguments, std::ostream& out, std::ostream& err,
                     bool err_is_terminal = false);

}  // namespace opfit
