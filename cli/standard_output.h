#pragma once

#include <ostream>
#include <string>

namespace opfit {

// Whether the value of -o is "-", or any path to the file or pipe that standard output goes to.
bool means_standard_output(const std::string& path);

// Flushes `out`. Throws, with the cause, if any write to it has failed.
void finish_standard_output(std::ostream& out);

}  // namespace opfit
