// A Conversion is a model in the other format, with how that was checked.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/analysis/input_sizes.h"
#include "transform/convert/remarks.h"
#include "transform/fix/verify.h"

namespace opfit {

struct ConversionRequest {
  InputSizes sizes;
  std::vector<std::string> outputs;  // to cut at; empty for the model's own
  // Data for these inputs of that model. It is asked for only if the models can be run.
  std::function<std::vector<Tensor>(const Graph&, const std::vector<NamedType>&)> inputs;
  int threads = 1;
  StepObserver on_step;
};

struct Conversion {
  Graph before;  // with its sizes fixed, and cut
  Graph after;
  conversion::Remarks remarks;
  bool is_quantized = false;
  std::vector<rewrites::Checkpoint> checkpoints;  // one for each output
  bool has_dropped_signs = false;                 // of the inputs, on which the original gave NaN
  std::string failure;  // why the results were not compared, if they were not
};

// Throws if some of the model has no counterpart, or if a float model's results would change.
Conversion convert(const Graph& graph, const ConversionRequest& request);

}  // namespace opfit
