#include "executor/workspace.h"

#include <algorithm>
#include <utility>

#include "core/kernels/layers/memory.h"

namespace opfit::executor {

static_assert(Tensor::kSlackBytes >= kernels::kSlack);

Workspace::Workspace(int threads) : machine_{&kernels::chosen_set(), std::max(threads, 1)} {}

Workspace::Frame::Frame(Workspace& workspace, std::size_t places)
    : workspace_(workspace), first_(workspace.places_in_use_) {
  workspace.places_.resize(std::max(workspace.places_.size(), first_ + places));
  workspace.places_in_use_ += places;
}

Workspace::Frame::~Frame() {
  workspace_.places_in_use_ = first_;
  workspace_.chosen_.clear();
}

void Workspace::Frame::choose(std::span<const std::size_t> places) {
  workspace_.chosen_.assign(places.rbegin(), places.rend());
  for (std::size_t& place : workspace_.chosen_) place += first_;
}

Tensor Workspace::tensor(DType type, Shape shape) {
  const std::size_t bytes = Tensor::bytes_for(type, shape);
  if (chosen_.empty()) return {type, std::move(shape), kernels::allocate(bytes)};
  auto& [usual, spare] = places_[chosen_.back()];
  chosen_.pop_back();
  Block& block = usual.memory.use_count() > 1 ? spare : usual;
  if (block.memory.use_count() != 1 || block.bytes < bytes) {
    block = {};  // first, so that the two are never held at once
    block = {kernels::allocate(bytes), bytes};
  }
  return {type, std::move(shape), block.memory};
}

}  // namespace opfit::executor
