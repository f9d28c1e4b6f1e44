#pragma once

#include <doctest/doctest.h>
#include <sys/resource.h>

#include <algorithm>
#include <ctime>

namespace opfit {

#ifdef __SANITIZE_ADDRESS__
inline constexpr bool kIsSanitized = true;
#else
inline constexpr bool kIsSanitized = false;
#endif

// While it lives, the test has 1 GiB of memory and 30 s of processor time; running out of the
// second ends it. A sanitizer needs far more of both, so under one there is no cap.
class Cap {
 public:
  Cap() {
    if (kIsSanitized) return;
    lower(RLIMIT_DATA, rlim_t{1} << 30U, memory_);
    lower(RLIMIT_CPU, (std::clock() / CLOCKS_PER_SEC) + 30, seconds_);
  }
  Cap(const Cap&) = delete;
  Cap& operator=(const Cap&) = delete;
  ~Cap() {
    if (kIsSanitized) return;
    ::setrlimit(RLIMIT_DATA, &memory_);
    ::setrlimit(RLIMIT_CPU, &seconds_);
  }

 private:
  static void lower(int resource, rlim_t most, rlimit& before) {
    REQUIRE(::getrlimit(resource, &before) == 0);
    const rlimit capped{std::min(most, before.rlim_cur), before.rlim_max};
    REQUIRE(::setrlimit(resource, &capped) == 0);
  }

  rlimit memory_{};
  rlimit seconds_{};
};

}  // namespace opfit
