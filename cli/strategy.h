#pragma once

#include <string_view>

#include "advice/assessment.h"

namespace opfit {

// From the value of --placement.
inline Strategy strategy_named(std::string_view name) {
  return name == "fastest" ? Strategy::kFastest : Strategy::kVendor;
}

}  // namespace opfit
