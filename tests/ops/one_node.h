// Evaluates a node written as in ONNX's text format, without its operands: "Concat<axis = 0>".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ops/tensors.h"

namespace opfit {

inline constexpr int kNewestOpset = 27;

// Stands for an input that is left out.
inline Tensor none() { return {}; }

std::vector<Tensor> results(std::string_view node, const std::vector<Tensor>& inputs, int outputs,
                            int opset = kNewestOpset);
Tensor result(std::string_view node, const std::vector<Tensor>& inputs, int opset = kNewestOpset);
// The message of the Error, or "no error".
std::string refusal(std::string_view node, const std::vector<Tensor>& inputs,
                    int opset = kNewestOpset);

}  // namespace opfit
