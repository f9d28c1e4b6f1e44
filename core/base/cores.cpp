#include "core/base/cores.h"

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <thread>

namespace opfit {

int usable_cores(const std::filesystem::path& quota_file) {
  cpu_set_t allowed;
  std::int64_t cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : std::int64_t{std::thread::hardware_concurrency()};
  // The file holds "max 100000" if there is no quota.
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (std::ifstream(quota_file) >> quota >> period && period > 0) {
    cores = std::min(cores, quota / period);
  }
  return static_cast<int>(std::max<std::int64_t>(cores, 1));
}

}  // namespace opfit
