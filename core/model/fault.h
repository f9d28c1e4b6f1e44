#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/graph.h"

namespace opfit {

// Why no device can run a node.
struct Fault {
  enum class Kind : std::uint8_t {
    kInvalid,
    kUnknownOperator,
    kType,   // `input` has none of the `expected` types
    kShape,  // the node would be valid for other shapes
  };

  std::string detail;
  Kind kind = Kind::kInvalid;
  std::size_t input = kAbsent;
  std::vector<DType> expected;
  // Set if the fault is that of a node in one of this node's bodies.
  const Graph* body = nullptr;
  NodeId inner = kAbsent;
};

}  // namespace opfit
