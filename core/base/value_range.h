#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "core/base/tensor.h"

namespace opfit {

struct ValueRange {
  std::optional<std::pair<double, double>> ends;  // empty if no element is a number
  std::int64_t nans = 0;
};

ValueRange range_of(const Tensor& tensor);

}  // namespace opfit
