#pragma once

#include <ostream>

#include "gate/gate.h"
#include "partition/json.h"

namespace opfit {

// The member "gate" of the JSON report.
Json gate_json(const Gate& gate);
void write_gate_json(std::ostream& out, const Gate& gate);

}  // namespace opfit
