#pragma once

#include <string>

#include "core/model/graph.h"

namespace opfit {

// Where in the source model a node comes from, as its exporter tells by its metadata or its name:
// "layer2.2.conv1" or "/head/act". Empty if it does not.
std::string module_path(const Node& node);

}  // namespace opfit
