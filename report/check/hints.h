#pragma once

#include <string>

#include "gate/gate.h"

namespace opfit {

// The next step; may be empty. It offers `fix` where the assessment has a remedy, as `inspect`
// does.
std::string check_hint(const Gate::Result& result, const Check& check);

}  // namespace opfit
