// Changes to a model that its user asks for, and that no target's rules decide.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/input_sizes.h"
#include "core/analysis/layers.h"

namespace opfit::rewrites {

// Empty if the inputs have those sizes already.
std::optional<Graph> with_sizes(const Graph& graph, InputSizes sizes);

// The same, for the sizes that it was analysed with.
std::optional<Graph> with_sizes_of(const Analysis& analysis);

// Ends the model at the named tensors. Throws if it lacks one.
Graph cut_at(const Analysis& analysis, const std::vector<std::string>& outputs);

// Arithmetic on constants and static shapes becomes constants, as in a partition's pieces.
Graph with_constants_folded(const Layers& layers);

}  // namespace opfit::rewrites
