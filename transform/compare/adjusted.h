#pragma once

#include <optional>

#include "advice/assessment.h"

namespace opfit {

// The model with the attributes that the vendor's tools give its layers on the target, by the rules
// that have `sets`. Empty if they change none.
std::optional<Graph> as_adjusted(const Assessment& assessment);

}  // namespace opfit
