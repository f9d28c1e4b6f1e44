// Running a model before and after, to see whether it computes the same.
#pragma once

#include <string>
#include <vector>

#include "advice/agreement.h"
#include "advice/fix/recipe.h"

namespace opfit::rewrites {

struct Bench {
  std::vector<Tensor> inputs;
  int threads = 1;
};

// An exact rewrite's site that was not shown to be exact.
struct Doubt {
  const Rewrite* rewrite;
  Name site;
  double sqnr_db = 0;
  std::string failure;  // why it could not be run; empty if it ran, and disagrees
};

// Each site is fed the values that the old layers get, so no error from elsewhere counts against
// it.
std::vector<Doubt> doubts_about(const TrialPtr& start, const Recipe& recipe, const Bench& bench);

struct Checkpoint {
  Name tensor;
  bool is_output = true;
  Agreement agreement;
};

// The outputs, but where those are chosen by rank, as by NonMaxSuppression, what is ranked instead:
// there the smallest difference reorders everything. Throws if either model does not run.
std::vector<Checkpoint> compare_results(const Trial& before, const Trial& after,
                                        const Bench& bench);

// The least over the checkpoints.
double worst_sqnr_db(const std::vector<Checkpoint>& checkpoints);

// Throws if it does not.
void require_it_runs(const Graph& graph, const Bench& bench);

}  // namespace opfit::rewrites
