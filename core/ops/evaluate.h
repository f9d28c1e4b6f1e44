// One node, evaluated on tensors. Control flow is the executor's job, not an operator's.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/base/tensor.h"
#include "core/model/graph.h"

namespace opfit::ops {

// One entry for each input of the node; null where it is left out.
using Inputs = std::span<const Tensor* const>;

bool implements(const Node& node);

// One tensor for each output of the node; one that is left out may be default-constructed.
// Throws a refusal, whatever the attributes and the tensors are, rather than give a wrong answer.
// The caller adds the node to the message.
std::vector<Tensor> evaluate(const Node& node, Inputs inputs);

// For operators that are computed by standard ones.
using Operands = std::vector<const Tensor*>;
std::vector<Tensor> results_of(std::string_view op, const Operands& operands, Attributes attributes,
                               std::size_t count);
Tensor result_of(std::string_view op, const Operands& operands, Attributes attributes = {});

}  // namespace opfit::ops
