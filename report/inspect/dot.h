#pragma once

#include <ostream>
#include <span>

#include "gate/gate.h"

namespace opfit {

// One Graphviz graph of the layers, with a cluster for each result and for each of its subgraphs.
// `gate` is null for `inspect`.
void write_dot_report(std::ostream& out, std::span<const Assessment> assessments, const Gate* gate);

}  // namespace opfit
