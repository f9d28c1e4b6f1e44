#include "executor/planning/half_floats.h"

#include <utility>

#include "ops/cast.h"

namespace opfit::executor {

Tensor in_computed_type(const Tensor& x) { return ops::cast(x, computed_type(x.type())); }

Compute through_computed_types(Compute compute, DType result) {
  if (computed_type(result) == result) return compute;
  return [compute = std::move(compute), result](ops::Inputs given) {
    std::vector inputs(given.begin(), given.end());
    std::vector<Tensor> widened(inputs.size());
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      if (inputs[index] == nullptr) continue;
      widened[index] = in_computed_type(*inputs[index]);
      inputs[index] = &widened[index];
    }
    return std::vector{ops::cast(compute(inputs)[0], result)};
  };
}

}  // namespace opfit::executor
