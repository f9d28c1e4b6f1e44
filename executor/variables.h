#pragma once

#include <map>
#include <set>
#include <string>

#include "core/base/tensor.h"
#include "core/model/graph.h"

namespace opfit::executor {

// What a TFLite model keeps from one run to the next. It refers to Graphs, which must outlive it.
// Each tensor has memory of its own, and is replaced rather than overwritten.
struct Variables {
  std::map<const Value*, Tensor> tensors;
  std::map<std::string, Tensor> resources;  // by their handles
  std::set<const Graph*> initialised;       // the bodies that CALL_ONCE has run
};

}  // namespace opfit::executor
