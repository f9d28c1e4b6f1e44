#pragma once

#include <cmath>
#include <optional>

#include "core/base/error.h"

namespace opfit {

inline void require_usable_sqnr(std::optional<double> decibels) {
  constexpr double kWidestDb = 1000;
  if (decibels && !std::islessequal(std::abs(*decibels), kWidestDb))
    throw Error("--min-sqnr is not a usable number of decibels", "", "Give one such as 20.");
}

}  // namespace opfit
