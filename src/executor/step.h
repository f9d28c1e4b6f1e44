#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "base/tensor.h"
#include "model/graph.h"
#include "ops/evaluate.h"

namespace opfit::executor {

// One computation from values to values: a node, or a whole layer.
struct Step {
  const Node* node;  // the one to name in an error
  // Either may hold kAbsent. `compute` gets null for such a read, and returns one tensor a write.
  std::vector<ValueId> reads;
  std::vector<ValueId> writes;
  std::function<std::vector<Tensor>(ops::Inputs)> compute;
};

// The tensors that are alive.
using Values = std::unordered_map<ValueId, Tensor>;

// `node` must outlive the step, and is no control flow.
Step operator_step(const Node& node);

// Throws, naming the node.
void run_step(const Step& step, Values& values);

}  // namespace opfit::executor
