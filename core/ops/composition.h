// For operators that are computed by standard ones.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/ops/call.h"

namespace opfit::ops {

using Operands = std::vector<const Tensor*>;
using Attributes = decltype(Node::attributes);

inline Outputs results_of(std::string_view op, const Operands& operands, Attributes attributes,
                          std::size_t count) {
  constexpr int kOpset = 21;
  return evaluate({.op = std::string(op),
                   .opset = kOpset,
                   .outputs = std::vector<ValueId>(count),
                   .attributes = std::move(attributes)},
                  operands);
}

inline Tensor result_of(std::string_view op, const Operands& operands, Attributes attributes = {}) {
  return results_of(op, operands, std::move(attributes), 1).front();
}

}  // namespace opfit::ops
