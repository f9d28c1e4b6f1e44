#pragma once

#include <cstddef>
#include <functional>

namespace opfit::kernels {

// Calls `work(0)` on this thread, and offers `work(1)` to `work(threads - 1)` to its helpers. An
// offer lapses when `work(0)` returns, so nothing waits for a thread whose core another program
// has taken: `work(0)` must do whatever the others do not. Rethrows what any of the calls throws.
//
// Each calling thread has helpers of its own, which end with it. Work that calls this gets none.
void work_together(std::size_t threads, const std::function<void(std::size_t)>& work);

}  // namespace opfit::kernels
