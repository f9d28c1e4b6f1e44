#pragma once

#include <filesystem>

#include "core/base/job_files.h"
#include "partition/pieces/plan_file.h"
#include "partition/plan.h"

namespace opfit {

// Writes plan.json and one model for each piece, all or nothing, and removes the pieces of an
// earlier plan there. `heading` gives the plan's model, target and fixed sizes. Throws if a tensor
// that passes between pieces cannot be described.
PlanFile write_pieces(JobFiles& files, const std::filesystem::path& folder, const Layers& layers,
                      const Plan& plan, PlanFile heading);

}  // namespace opfit
