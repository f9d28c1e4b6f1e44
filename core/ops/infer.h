// The types of one node's results: onnx's inference, with the rules of the operator's traits.
#pragma once

#include <optional>
#include <vector>

#include "core/ops/signature.h"

namespace opfit::ops {

// Empty for an operator that opfit does not know. The node has no bodies.
std::optional<Inference> infer(const Signature& call);

// The rest serve the `types` rule of an operator that is `like` a standard one.

// As that operator, with the same inputs.
Inference infer_namesake(const Signature& call);
// As that operator on floats, with a result of `element`. An operand that is left out is empty.
Inference infer_like(const Signature& call, std::vector<std::optional<Type>> operands,
                     DType element);
// The first input, and the second if that is weights.
std::vector<std::optional<Type>> main_operands(const Signature& call);

// Its result has the element type of that input.
template <std::size_t kIndex = 0>
Inference infer_variant(const Signature& call) {
  return infer_like(call, main_operands(call), call.type(kIndex).element);
}

}  // namespace opfit::ops
