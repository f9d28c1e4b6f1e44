// The last step of reading, building, editing and excerpting alike.
#pragma once

#include <functional>
#include <vector>

#include "core/model/graph.h"
#include "core/model/tflite/heading.h"

namespace opfit::tflite {

// Gives a graph's heading, once its values have their last names and its nodes their origins.
using Finishing = std::function<Heading(Graph::Parts&)>;

// Checks the values and how the nodes connect them, and works out all that follows from those:
// producers, names that differ, the constants of each quantization, each node's `stated`, its
// state, and its name, origin and version if it has none. Throws a refusal that names the fault.
Graph assemble(Graph::Parts parts, const Finishing& finish);

// Makes the nodes those that reports list.
void list_nodes(Graph::Parts& parts);
// Makes the graph's own signatures list exactly its inputs and outputs, keeping their aliases.
void fit_signatures(Heading& heading, const Graph::Parts& parts);

// Of a node whose `stated` is set: the oldest version of its operator that takes such operands.
int operator_version(const Node& node, const std::vector<Value>& values);

}  // namespace opfit::tflite
