#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/base/embedded_file.h"
#include "core/model/graph.h"

namespace opfit {

// Who compiled the subgraph that the node stands for. Empty for any other node.
std::optional<std::string> compiler_of(const Node& node);

// compiled_operators.yaml.
std::span<const EmbeddedFile> compiled_operators();

}  // namespace opfit
