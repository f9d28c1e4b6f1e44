#pragma once

#include <string>
#include <vector>

#include "base/tensor.h"
#include "cli/commands.h"

namespace opfit {

// Throws if -o cannot take outputs of these names, so that a long run is not made in vain.
void require_place_for_outputs(const RunOptions& options, const std::vector<std::string>& names);

// Does nothing without -o.
void write_outputs(const RunOptions& options, const std::vector<std::string>& names,
                   const std::vector<Tensor>& tensors);

}  // namespace opfit
