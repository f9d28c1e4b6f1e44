#include "kernels/layers/machine.h"

#include <algorithm>
#include <exception>

#include "kernels/layers/memory.h"

namespace opfit::kernels {

Interval part_of(std::int64_t count, std::int64_t unit, std::int64_t parts, std::int64_t index) {
  const std::int64_t units = ceiling(count, unit);
  const auto cut = [&](std::int64_t at) { return std::min(count, units * at / parts * unit); };
  return {cut(index), cut(index + 1)};
}

Machine Machine::for_work(std::int64_t cycles) const {
  constexpr std::int64_t kLeastToShare = 10000;
  return {set, cycles < kLeastToShare ? 1 : threads};
}

void Machine::for_each(std::int64_t count, const std::function<void(std::int64_t)>& task) const {
  if (threads == 1 || count == 1) {
    for (std::int64_t index = 0; index < count; ++index) task(index);
    return;
  }
  std::exception_ptr failure;
  // A static schedule gives a thread the same rows in each layer, so they are still in its cache.
#pragma omp parallel for num_threads(threads) schedule(static)
  for (std::int64_t index = 0; index < count; ++index) {
    try {
      task(index);
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void Machine::share(std::int64_t count, const std::function<void(Interval)>& task) const {
  const std::int64_t parts = std::min<std::int64_t>(threads, count);
  for_each(parts, [&](std::int64_t index) { task(part_of(count, 1, parts, index)); });
}

}  // namespace opfit::kernels
