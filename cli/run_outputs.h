#pragma once

#include <string>
#include <vector>

#include "cli/commands.h"
#include "core/base/job_files.h"
#include "core/base/tensor.h"

namespace opfit {

// Throws if -o cannot take outputs of these names, so that a long run is not made in vain.
void require_place_for_outputs(const JobFiles& files, const RunOptions& options,
                               const std::vector<std::string>& names);

// Does nothing without -o. Afterwards every output_N in a folder of results is this run's.
void write_outputs(JobFiles& files, const RunOptions& options,
                   const std::vector<std::string>& names, const std::vector<Tensor>& tensors);

}  // namespace opfit
