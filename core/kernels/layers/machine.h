#pragma once

#include <cstdint>
#include <functional>

#include "core/kernels/sets/kernel_set.h"

namespace opfit::kernels {

// The indices from `first` up to `end`.
struct Interval {
  std::int64_t first;
  std::int64_t end;

  std::int64_t size() const { return end - first; }
};

// Part `index` of `parts` nearly equal ones of [0, count), each cut at a multiple of `unit`.
Interval part_of(std::int64_t count, std::int64_t unit, std::int64_t parts, std::int64_t index);

// What a layer runs on. Neither member changes a result.
struct Machine {
  const KernelSet* set;
  int threads = 1;

  // With no more threads than a job of about that many cycles repays.
  Machine for_work(std::int64_t cycles) const;
  // Calls `task` with each index below `count`, in parallel. Rethrows what a task throws.
  void for_each(std::int64_t count, const std::function<void(std::int64_t)>& task) const;
  // Calls `task` with a few parts of [0, count) for each thread.
  void share(std::int64_t count, const std::function<void(Interval)>& task) const;
};

}  // namespace opfit::kernels
