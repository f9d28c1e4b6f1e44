#pragma once

#include <ostream>
#include <span>

#include "advice/assessment.h"

namespace opfit {

void write_json_report(std::ostream& out, std::span<const Assessment> assessments);

}  // namespace opfit
