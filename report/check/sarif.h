#pragma once

#include <ostream>
#include <string_view>

#include "gate/gate.h"

namespace opfit {

// SARIF 2.1.0, within what GitHub's code scanning demands. `version` is opfit's.
void write_sarif_report(std::ostream& out, const Gate& gate, std::string_view version);

}  // namespace opfit
