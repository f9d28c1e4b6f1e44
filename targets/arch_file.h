#pragma once

#include <filesystem>
#include <string>

namespace opfit {

// The fingerprint or target name in a vendor's arch.json.
std::string read_arch_file(const std::filesystem::path& path);

}  // namespace opfit
