#pragma once

#include <ostream>

#include "report/run/text.h"

namespace opfit {

// The summary and the time of each piece, and with `profiles` of each layer in running order.
void write_run_json(std::ostream& out, const FinishedRun& run, bool profiles);

}  // namespace opfit
