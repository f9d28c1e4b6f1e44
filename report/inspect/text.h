#pragma once

#include <ostream>

#include "advice/assessment.h"

namespace opfit {

// One screen: the verdict, the figures, then the largest causes. `in_full` adds the other causes
// and every node.
void write_text_report(std::ostream& out, const Assessment& assessment, bool in_full);

}  // namespace opfit
