// What the ONNX standard says about operators.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/tensor.h"
#include "core/model/graph.h"

namespace opfit {

int newest_opset();
// Of the default domain, over all opsets.
std::vector<std::string_view> standard_operators();
std::vector<std::string_view> standard_attributes(std::string_view op);

bool is_standard_operator(std::string_view op);

// ONNX dropped its experimental operators, and onnxruntime refuses them from this opset on.
inline constexpr int kRetiredAt = 10;
// One of those, such as ImageScaler.
bool is_retired_operator(std::string_view op);

bool has_schema(const Node& node);
// The opset in which the node's operator last changed; 0 without a schema.
int since_version(const Node& node);
// The newest schema of `op` serves a node that has none of its own.
std::optional<Attribute> default_attribute(const Node& node, std::string_view op,
                                           std::string_view name);

// Why no device can run a node.
struct Fault {
  enum class Kind : std::uint8_t {
    kInvalid,
    kUnknownOperator,
    kType,   // `input` has none of the `expected` types
    kShape,  // the node would be valid for other shapes
  };

  std::string detail;
  Kind kind = Kind::kInvalid;
  std::size_t input = kAbsent;
  std::vector<DType> expected;
  // Set if the fault is that of a node in one of this node's bodies.
  const Graph* body = nullptr;
  NodeId inner = kAbsent;
};

// What inference may ask about a node's inputs.
class InputFacts {
 public:
  virtual ~InputFacts() = default;
  virtual std::size_t size() const = 0;
  // Null for an input that is left out.
  virtual const Type* type(std::size_t index) const = 0;
  virtual std::optional<Tensor> constant(std::size_t index) const = 0;
  // The elements of a short integer tensor of which some are known.
  virtual const Dims* partial_value(std::size_t /*index*/) const { return nullptr; }
};

struct Inference {
  static Inference invalid(const Node& node, std::string why) {
    return {std::vector<Type>(node.outputs.size()), Fault{std::move(why)}};
  }

  std::vector<Type> outputs;  // one for each output; as much as could be told despite a fault
  std::optional<Fault> fault;
};

// Throws for a malformed node that would crash onnx's own inference.
void reject_malformed(const Node& node, const InputFacts& inputs);

// For a node that has a schema and no body.
Inference infer_standard(const Node& node, const InputFacts& inputs);
// Shapes alone, as if `node`, with its attributes, were the standard `op`.
Inference infer_as(std::string_view op, const Node& node, const InputFacts& inputs);
// What is wrong with the node's attributes or its number of inputs and outputs; empty if nothing.
std::string verify(const Node& node);

// Whether ONNX defines the operator in terms of others, as it does Attention.
bool has_function_body(const Node& node);

// What `node` stands for, given one type for each of its inputs. The graph's inputs and outputs are
// those that the node does not leave out. Throws if ONNX has no body for these types and
// attributes.
Graph function_body(const Node& node, std::span<const Type> inputs);

}  // namespace opfit
