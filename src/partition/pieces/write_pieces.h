#pragma once

#include <filesystem>

#include "partition/pieces/plan_file.h"
#include "partition/plan.h"

namespace opfit {

// Writes plan.json and one model for each piece, all or nothing, and removes the pieces of an
// earlier plan there. The file `model` is never touched. `heading` gives the plan's model, target
// and fixed sizes.
PlanFile write_pieces(const std::filesystem::path& folder, const std::filesystem::path& model,
                      const Layers& layers, const Plan& plan, PlanFile heading);

}  // namespace opfit
