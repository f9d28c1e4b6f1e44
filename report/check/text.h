#pragma once

#include <ostream>

#include "gate/gate.h"

namespace opfit {

// A line for each result, with what did not pass under it. `in_full` lists every check.
void write_gate_text(std::ostream& out, const Gate& gate, bool in_full);

}  // namespace opfit
