#pragma once

#include <memory>
#include <span>

#include "core/model/graph.h"
#include "core/model/onnx/source.h"

namespace opfit {

// Notes the origins of the model's nodes, upgrades it and resolves its names.
Graph build_graph(const std::shared_ptr<Source>& source);
// For a source that was made from `earlier`, and has its origins. `listed` are file nodes of that.
Graph rebuild_graph(const std::shared_ptr<Source>& source, const Graph& earlier,
                    std::span<const FileNode> listed);
// Only resolves its names. The result has no file nodes, and does not own the source.
Graph graph_as_it_stands(Source& source);

}  // namespace opfit
