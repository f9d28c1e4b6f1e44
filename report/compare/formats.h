#pragma once

#include <ostream>

#include "report/compare/figures.h"

namespace opfit {

// A long list of layers is left out unless `in_full`.
void write_comparison_text(std::ostream& out, const ComparisonReport& report, bool in_full);
void write_comparison_json(std::ostream& out, const ComparisonReport& report);
// One page with no script, which loads nothing.
void write_comparison_html(std::ostream& out, const ComparisonReport& report);

}  // namespace opfit
