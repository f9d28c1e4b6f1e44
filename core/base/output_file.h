#pragma once

#include <filesystem>
#include <string>

namespace opfit {

// Whether the value of -o is "-", or any path to the file or pipe that standard output goes to.
bool means_standard_output(const std::string& path);

// `cause` is an errno.
[[noreturn]] void throw_unwritable(const std::filesystem::path& path, int cause);

}  // namespace opfit
