#include "core/analysis/folding_cost.h"

#include <algorithm>
#include <cmath>

#include "core/ops/traits.h"

namespace opfit {
namespace {

std::size_t as_bytes(double amount) { return static_cast<std::size_t>(std::min(amount, 0x1p62)); }

}  // namespace

std::size_t allowance_for(std::int64_t most_elements) {
  constexpr double kBytesOfEightFloatSteps = 32;
  return std::max(kMostFoldedBytes,
                  as_bytes(static_cast<double>(most_elements) * kBytesOfEightFloatSteps));
}

std::size_t arithmetic_cost(const Node& node, ops::Inputs inputs, std::int64_t result_size) {
  constexpr double kOperationsToAByte = 4;
  const double growth = ops::traits_of(node).plain().growth;
  std::int64_t largest = growth > 1 ? result_size : 0;
  for (const Tensor* input : inputs) {
    if (input != nullptr) largest = std::max(largest, input->size());
  }
  return as_bytes(std::pow(largest, growth) / kOperationsToAByte);
}

}  // namespace opfit
