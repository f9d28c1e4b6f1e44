#pragma once

#include <ostream>
#include <span>

#include "advice/assessment.h"

namespace opfit {

// One model on several targets, a row for each.
void write_comparison_table(std::ostream& out, std::span<const Assessment> assessments);

}  // namespace opfit
