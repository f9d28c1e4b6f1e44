#pragma once

#include <cstddef>
#include <map>
#include <memory>

#include "core/base/tensor.h"
#include "core/kernels/layers/machine.h"
#include "executor/variables.h"

namespace opfit::executor {

// What the steps of one executor share: the kernels, the threads, and memory for their results.
class Workspace {
 public:
  // Throws as kernels::chosen_set does.
  explicit Workspace(int threads);

  const kernels::Machine& machine() const { return machine_; }
  // Not filled. It takes the memory of a tensor whose life has ended, so that after the first runs
  // nothing is allocated.
  Tensor tensor(DType type, Shape shape);

  std::shared_ptr<Variables> variables = std::make_shared<Variables>();

 private:
  kernels::Machine machine_;
  std::multimap<std::size_t, std::shared_ptr<std::byte>> buffers_;  // by size
};

}  // namespace opfit::executor
