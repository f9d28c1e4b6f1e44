// GitHub's Markdown. A report is cut short, and says so, before it outgrows a step summary.
#pragma once

#include <ostream>
#include <span>

#include "gate/gate.h"

namespace opfit {

void write_markdown_report(std::ostream& out, std::span<const Assessment> assessments);
void write_markdown_report(std::ostream& out, const Gate& gate);

}  // namespace opfit
