// Each site of an exact rewrite runs beside the layers that it replaces, so that no error from
// elsewhere counts against it. It does so twice: on the values that the model gives it, and on
// signed ones of its own, which reach slopes and bounds that those may not.
#pragma once

#include <string>
#include <vector>

#include "transform/fix/bench.h"
#include "transform/fix/recipe.h"

namespace opfit::rewrites {

// An exact rewrite's site that was not shown to be exact.
struct Doubt {
  const Rewrite* rewrite;
  Name site;
  OriginPtr origin;
  double sqnr_db = 0;
  std::string failure;  // why neither run showed anything; empty if one did, and disagrees
};

std::vector<Doubt> doubts_about(const Step& step, const Subject& subject, const Bench& bench);

}  // namespace opfit::rewrites
