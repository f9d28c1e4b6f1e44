#pragma once

#include <filesystem>

namespace opfit {

// The cores that this process may run on, or its container's share of CPU time if that is less.
int usable_cores(const std::filesystem::path& quota_file = "/sys/fs/cgroup/cpu.max");

}  // namespace opfit
