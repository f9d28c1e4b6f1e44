#pragma once

#include <filesystem>

namespace opfit {

// `cause` is an errno.
[[noreturn]] void throw_unwritable(const std::filesystem::path& path, int cause);

}  // namespace opfit
