#pragma once

#include <ostream>
#include <span>

#include "advice/assessment.h"

namespace opfit {

class Gate;

// `gate` is null for `inspect`.
void write_json_report(std::ostream& out, std::span<const Assessment> assessments,
                       const Gate* gate = nullptr);

}  // namespace opfit
