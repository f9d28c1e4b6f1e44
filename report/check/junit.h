#pragma once

#include <ostream>

#include "gate/gate.h"

namespace opfit {

// A suite for each result, and a case for each group of checks, passes included.
void write_junit_report(std::ostream& out, const Gate& gate);

}  // namespace opfit
