// Which verdicts rest on a rule that no source confirms.
#pragma once

#include <string_view>
#include <vector>

#include "advice/assessment.h"

namespace opfit {

// For each layer, the id of the assumed rule that decides its verdict; empty if none does. The
// assessment must have its findings and causes.
std::vector<std::string_view> assumed_rules(const Assessment& assessment);

}  // namespace opfit
