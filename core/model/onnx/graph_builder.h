#pragma once

#include <memory>

#include "core/model/graph.h"
#include "core/model/onnx/source.h"

namespace opfit {

// Upgrades the source's model and resolves its names.
Graph build_graph(const std::shared_ptr<Source>& source);
// Only resolves its names. The result has no file nodes, and does not own the source.
Graph graph_as_it_stands(Source& source);

}  // namespace opfit
