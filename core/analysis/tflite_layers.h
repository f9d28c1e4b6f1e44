#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/layers.h"

namespace opfit {

// One for each working node of a TFLite graph.
std::vector<Layer> tflite_layers(const Analysis& analysis);

// What tells the variable or the table behind a handle from others: several handles may lead to
// one. Empty if the handle is not made in this graph, or the value is none.
std::optional<std::string> resource_key(const Graph& graph, ValueId handle);

}  // namespace opfit
