// A Graph is a model's graph with its names resolved to ids and its functions inlined.
// tflite/operators.h says how a TFLite file is one.
//
// Invariants: a node's id is greater than those of the nodes whose results it reads, captured
// values included; each value has at most one producer; nothing changes after construction.
// Copies are cheap, and share their nodes and values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "core/model/origin.h"
#include "core/model/quantization.h"
#include "core/model/stored_tensor.h"
#include "core/model/type.h"

namespace onnx {
class NodeProto;
}

namespace opfit {

class Graph;
struct Source;
namespace tflite {
struct Heading;
}

enum class FileFormat : std::uint8_t { kOnnx, kTflite };

using NodeId = std::size_t;
using ValueId = std::size_t;
// An optional input or output that is left out, or the producer of a value that has none.
inline constexpr std::size_t kAbsent = std::numeric_limits<std::size_t>::max();

using Attribute =
    std::variant<std::int64_t, float, std::string, std::vector<std::int64_t>, std::vector<float>,
                 std::vector<std::string>, StoredTensor, std::shared_ptr<const Graph>>;
using Attributes = std::vector<std::pair<std::string, Attribute>>;

struct Node {
  std::string name;  // may be empty or shared
  std::string op;
  std::string domain;  // empty for ONNX's own
  int opset = 0;       // of that domain
  std::vector<ValueId> inputs;
  std::vector<ValueId> outputs;
  std::vector<ValueId> captures;  // what its bodies read from this graph
  Attributes attributes;          // as written: no defaults
  OriginPtr origin;               // what it is, or was made from; null only outside a Graph
  const onnx::NodeProto* proto = nullptr;
  std::shared_ptr<const StatedOperands> stated;  // of TFLite's nodes alone
  bool has_state = false;                        // it reads or changes what outlasts a run

  bool is_tflite() const { return stated != nullptr; }
  bool is(std::string_view onnx_op) const { return op == onnx_op && domain.empty(); }
  ValueId input(std::size_t index) const { return index < inputs.size() ? inputs[index] : kAbsent; }
  ValueId output(std::size_t index) const {
    return index < outputs.size() ? outputs[index] : kAbsent;
  }
  // The inputs that are present, then the captures.
  std::vector<ValueId> reads() const;

  const Attribute* attribute(std::string_view key) const;
  // Null if the attribute is missing or holds another type.
  template <class T>
  const T* find(std::string_view key) const {
    return std::get_if<T>(attribute(key));
  }
  std::int64_t integer(std::string_view key, std::int64_t otherwise) const;
  float real(std::string_view key, float otherwise) const;
  std::string_view text(std::string_view key, std::string_view otherwise) const;
  std::vector<std::int64_t> integers(std::string_view key) const;
  const Graph* body(std::string_view key) const;
  std::vector<const Graph*> bodies() const;
};

struct Value {
  std::string name;
  NodeId producer = kAbsent;
  Type declared;                       // what the file says, which may be stale
  std::optional<StoredTensor> stored;  // an initializer, or the tensor of a Constant node

  // The rest is TFLite's.
  QuantizationPtr quantization;
  Storage storage = Storage::kOrdinary;
  std::uint64_t open_axes = 0;  // a bit for each axis whose declared size may be changed
  // Constants that hold the numbers of `quantization`. An absent zero point is 0.
  ValueId scale = kAbsent;
  ValueId zero_point = kAbsent;
};

// A value that a body reads from the graph around it.
struct Capture {
  ValueId inner;
  ValueId outer;
};

// A top-level node as the user's file lists it, before sorting, inlining, conversion and edits.
struct FileNode {
  OriginPtr origin;
  std::vector<ValueId> outputs;  // those that this graph still has
};

class Graph {
 public:
  struct Parts {
    std::vector<Node> nodes;
    std::vector<Value> values;
    std::vector<ValueId> inputs;  // without initializers
    std::vector<ValueId> outputs;
    std::vector<Capture> captures;
    std::vector<FileNode> file_nodes;                // empty in a body and in an excerpt
    std::shared_ptr<const Source> source;            // of an ONNX model
    std::shared_ptr<const tflite::Heading> heading;  // of a TFLite model or body
  };

  // Sorts the nodes, keeping their order where it is valid. Throws on a cycle.
  explicit Graph(Parts parts);

  std::span<const Node> nodes() const { return parts_->nodes; }
  std::span<const Value> values() const { return parts_->values; }
  const Node& node(NodeId id) const { return parts_->nodes[id]; }
  const Value& value(ValueId id) const { return parts_->values[id]; }
  std::span<const ValueId> inputs() const { return parts_->inputs; }
  std::span<const ValueId> outputs() const { return parts_->outputs; }
  std::span<const Capture> captures() const { return parts_->captures; }
  std::span<const FileNode> file_nodes() const { return parts_->file_nodes; }
  FileFormat format() const { return parts_->heading ? FileFormat::kTflite : FileFormat::kOnnx; }
  // Each is for its own format's code.
  const Source& source() const { return *parts_->source; }
  const tflite::Heading& heading() const { return *parts_->heading; }

  // A linear search, for names that users type. kAbsent if there is none.
  ValueId find_value(std::string_view name) const;

 private:
  std::shared_ptr<const Parts> parts_;
};

// Its origin, or "Slice from node 3 'stem' (Conv)" if it is another operator than that.
std::string describe(const Node& node);
// "com.example.Swizzle", or "Gelu at opset 13".
std::string full_operator(const Node& node);

}  // namespace opfit
