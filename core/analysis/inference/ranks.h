// Ranks that ONNX fixes, but that its inference gives up on when an operand comes at run time.
#pragma once

#include <string_view>
#include <vector>

#include "core/model/schema.h"

namespace opfit {

// Gives a rank to those `outputs` that lack one, if `node`, seen as the operator `op`, settles it.
void complete_ranks(std::string_view op, const Node& node, const InputFacts& inputs,
                    std::vector<Type>& outputs);

}  // namespace opfit
