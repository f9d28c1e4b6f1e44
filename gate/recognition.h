// Finds a run's troubles among the marks of a baseline.
#pragma once

#include <span>
#include <vector>

#include "gate/troubles.h"

namespace opfit {

struct Recognition {
  std::vector<const Mark*> marks;  // for each trouble; null for one that is all new
  std::vector<Mark> gone;
};

// Pairs troubles with marks of the same operator that agree in at least one of place, shape and
// neighbours: those of the same rules first, then the closest, and each mark once. A finding needs
// a mark of its rule, and for one about a region that is enough.
Recognition recognise(std::span<const Trouble> troubles, std::span<const Mark> marks);

// What refuses the trouble's layer now, and did not when `mark` was made.
std::vector<const Reason*> added_reasons(const Trouble& trouble, const Mark& mark);

}  // namespace opfit
