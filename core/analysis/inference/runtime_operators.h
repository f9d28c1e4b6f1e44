// onnxruntime's operators that are no standard one in another form.
#pragma once

#include <optional>

#include "core/model/schema.h"

namespace opfit {

// Empty for any other operator. The node has an output.
std::optional<Inference> infer_runtime_operator(const Node& node, const InputFacts& inputs);

}  // namespace opfit
