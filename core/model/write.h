#pragma once

#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "core/base/tensor.h"
#include "core/model/data_file.h"
#include "core/model/graph.h"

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

// One ONNX file holds under 2 GiB. Weights may take all of that but some room for the nodes.
inline constexpr std::size_t kMostBytesInOneFile = 2'000'000'000;

// Of the model's own file and its weights files together.
std::size_t file_bytes(const Graph& graph);

// Writes an ONNX model, streaming the weights from where they are stored. Nodes and the model keep
// the fields that opfit does not model; node names are made unique. All but the smallest weights go
// to `data`, if there is one.
void write_model(std::ostream& out, const Graph& graph, const Excerpt& excerpt,
                 DataFile* data = nullptr);
// The same for a whole graph, whose nodes keep their names.
void write_model(std::ostream& out, const Graph& graph, DataFile* data = nullptr);

}  // namespace opfit
