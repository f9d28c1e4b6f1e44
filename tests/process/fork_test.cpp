// Apart from the thread pool's other tests, since qemu and TSan start no thread after a fork.
#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <latch>

#include "core/kernels/layers/thread_pool.h"

namespace opfit {

TEST_CASE("the child of a fork has helpers of its own") {
  const auto wait_for_helpers = [] {
    std::latch begun(3);
    kernels::work_together(3, [&](std::size_t) { begun.arrive_and_wait(); });
  };
  wait_for_helpers();
  const pid_t child = ::fork();
  if (child == 0) {
    ::alarm(30);
    wait_for_helpers();
    ::_exit(0);
  }
  int status = -1;
  ::waitpid(child, &status, 0);
  CHECK(status == 0);
}

}  // namespace opfit
