// Holds one node against a runtime's table of kernels.
#pragma once

#include <optional>

#include "core/analysis/analysis.h"
#include "inspector/reason.h"
#include "targets/kernel_table.h"

namespace opfit {

// Whether the table lists the node's operator, for any opset and type.
bool lists_operator(const KernelTable& table, const Node& node);

// Why no kernel takes the node at `opset`; empty if one does. An unknown type fits any kernel.
std::optional<Reason> missing_kernel(const KernelTable& table, const Analysis& analysis,
                                     const Node& node, int opset);

}  // namespace opfit
