// The kernels compute float16 in float32, and round once at the end of a step.
#pragma once

#include "executor/step.h"

namespace opfit::executor {

constexpr DType computed_type(DType type) {
  return type == DType::kFloat16 ? DType::kFloat32 : type;
}

Tensor in_computed_type(const Tensor& x);
// Gives `compute` its inputs in their computed types, and turns its one result into `result`.
Compute through_computed_types(Compute compute, DType result);

}  // namespace opfit::executor
