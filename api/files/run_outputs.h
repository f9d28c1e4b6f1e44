#pragma once

#include <string>
#include <vector>

#include "api/access.h"
#include "core/base/job_files.h"
#include "core/base/tensor.h"

namespace opfit {

// Throws if -o cannot take outputs of these names, so that a long run is not made in vain.
void require_place_for_outputs(const JobFiles& files, const v1::RunOptions& options,
                               const std::vector<std::string>& names);

// Does nothing without -o. After the commit, every output_N in a folder of results is this run's.
void add_outputs(JobFiles& files, const v1::RunOptions& options,
                 const std::vector<std::string>& names, const std::vector<Tensor>& tensors);

}  // namespace opfit
