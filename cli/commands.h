#pragma once

#include <string>
#include <vector>

#include "cli/console.h"

namespace opfit {

// Calls the job that `words` ask for and prints its result, or answers --help or --version.
void run_command(std::vector<std::string> words, Console& console);

}  // namespace opfit
