#pragma once

#include <string>

namespace opfit {

// Whether the value of -o is "-", or any path to the file or pipe that standard output goes to.
bool means_standard_output(const std::string& path);

}  // namespace opfit
