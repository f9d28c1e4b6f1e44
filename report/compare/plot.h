#pragma once

#include <ostream>

#include "report/compare/figures.h"

namespace opfit {

// Each is an SVG element with a point for every layer, in running order. A point links to "#row-N",
// and the page's style sheet gives the colours.
void write_sqnr_plot(std::ostream& out, const ComparisonReport& report);
void write_error_plot(std::ostream& out, const Comparison& comparison);

}  // namespace opfit
