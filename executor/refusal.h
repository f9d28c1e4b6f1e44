// Why a graph cannot run, found before anything does. Both functions throw, naming the node.
#pragma once

#include "core/analysis/analysis.h"

namespace opfit::executor {

// Every operator that an output needs, in bodies and behind constants too, must have a kernel
// for its types. Of a TFLite model, all that have none are named at once.
void require_kernels(const Analysis& analysis);

// No working node of this graph may have a Fault. Bodies are not looked into.
void require_valid_nodes(const Analysis& analysis);

}  // namespace opfit::executor
