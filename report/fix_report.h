#pragma once

#include <ostream>
#include <string>

#include "transform/fix/fix.h"

namespace opfit {

// What the command knows beside the Fix.
struct FixReport {
  const Fix& fix;
  const Assessment& remaining;  // of the result, with its remedies
  const Graph& original;
  std::string model;
  std::string output;  // empty for a dry run
  std::string data;    // what the models ran on, as in "random inputs"
};

void write_fix_report(std::ostream& out, const FixReport& report);

}  // namespace opfit
