#pragma once

#include <memory>

#include "model/graph.h"
#include "model/proto/source.h"

namespace opfit {

// Upgrades the source's model and resolves its names.
Graph build_graph(const std::shared_ptr<Source>& source);

}  // namespace opfit
