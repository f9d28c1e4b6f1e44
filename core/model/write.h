#pragma once

#include <cstddef>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/tensor.h"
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

// The file beside a model that holds its weights, as ONNX's external data. It refers to them where
// they lie, so write it while they do.
class DataFile {
 public:
  explicit DataFile(const std::string& model_name) : name_(model_name + ".data") {}

  const std::string& name() const { return name_; }
  bool empty() const { return weights_.empty(); }

  // Returns the offset that they will have.
  std::size_t append(std::string_view weights);
  void write(std::ostream& out) const;

 private:
  std::string name_;
  std::vector<std::string_view> weights_;
  std::size_t size_ = 0;
};

// One ONNX file holds under 2 GiB. Weights may take all of that but some room for the nodes.
inline constexpr std::size_t kMostBytesInOneFile = 2'000'000'000;

// Of the model's own file and its weights files together.
std::size_t file_bytes(const Graph& graph);

// ".onnx" or ".tflite".
inline std::string_view file_ending(FileFormat format) {
  return format == FileFormat::kTflite ? ".tflite" : ".onnx";
}

// Writes a model in the graph's own format, streaming the weights from where they are stored. Nodes
// and the model keep the fields that opfit does not model; node names are made unique. All but the
// smallest weights go to `data`, if there is one; a TFLite file holds any amount itself, and leaves
// that empty.
void write_model(std::ostream& out, const Graph& graph, const Excerpt& excerpt,
                 DataFile* data = nullptr);
// The same for a whole graph, whose nodes keep their names.
void write_model(std::ostream& out, const Graph& graph, DataFile* data = nullptr);

}  // namespace opfit
