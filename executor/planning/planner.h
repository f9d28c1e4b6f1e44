#pragma once

#include <memory>
#include <vector>

#include "core/analysis/analysis.h"
#include "core/analysis/layers.h"
#include "executor/planning/schedule.h"
#include "executor/step.h"
#include "executor/workspace.h"

namespace opfit::executor {

// The steps that compute the graph: on the kernels where they can, and else on the reference
// operators. The choice depends on the graph alone, so that results do not depend on the CPU.
std::vector<Step> plan_steps(const Analysis& analysis, const std::shared_ptr<Workspace>& workspace);

// The steps of one layer, fused with no other. Layers must be planned in order on one schedule.
std::vector<Step> plan_layer(const Layers& layers, LayerId id, Schedule& schedule);

}  // namespace opfit::executor
