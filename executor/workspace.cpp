#include "executor/workspace.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/kernels/layers/memory.h"

namespace opfit::executor {

static_assert(Tensor::kSlackBytes >= kernels::kSlack);

Workspace::Workspace(int threads) : machine_{&kernels::chosen_set(), std::max(threads, 1)} {}

Tensor Workspace::tensor(DType type, Shape shape) {
  // A graph may keep any number of tensors alive, and the search must not grow with that.
  constexpr std::size_t kMostBuffers = 256;
  const std::size_t bytes = Tensor::bytes_for(type, shape);
  const auto is_free = [](const auto& buffer) { return buffer.second.use_count() == 1; };
  const auto large_enough = buffers_.lower_bound(bytes);
  if (const auto found = std::find_if(large_enough, buffers_.end(), is_free);
      found != buffers_.end()) {
    return {type, std::move(shape), found->second};
  }
  // The largest free one grows, or the buffers would add up to more than is ever alive.
  const auto smaller = std::find_if(std::reverse_iterator(large_enough), buffers_.rend(), is_free);
  if (smaller != buffers_.rend()) buffers_.erase(std::prev(smaller.base()));
  std::shared_ptr<std::byte> memory = kernels::allocate(bytes);
  if (buffers_.size() < kMostBuffers) buffers_.emplace(bytes, memory);
  return {type, std::move(shape), std::move(memory)};
}

}  // namespace opfit::executor
