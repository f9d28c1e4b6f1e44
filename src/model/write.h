#pragma once

#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "base/tensor.h"
#include "model/graph.h"

namespace opfit {

struct TypedValue {
  ValueId value;
  Type type;
};

// Some of a graph's nodes, with everything that they need to stand alone.
struct Excerpt {
  std::string name;
  std::vector<NodeId> nodes;  // in dependency order
  std::vector<TypedValue> inputs;
  std::vector<TypedValue> outputs;
  std::vector<TypedValue> annotated;  // inner values whose types could not be inferred again
  std::vector<ValueId> stored;
  std::vector<std::pair<ValueId, Tensor>> computed;
};

// Writes a self-contained ONNX model, streaming the weights from where they are stored. Nodes and
// the model keep the fields that opfit does not model; node names are made unique.
void write_model(std::ostream& out, const Graph& graph, const Excerpt& excerpt);
// The same for a whole graph, whose nodes keep their names.
void write_model(std::ostream& out, const Graph& graph);

}  // namespace opfit
