// What the steps that upgrade a model share.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/model/graph.h"
#include "core/model/onnx/source.h"
#include "core/model/schema.h"

namespace opfit {

// Both go into bodies too, and visit an owner before its bodies.
void for_each_node(Nodes& nodes, const std::function<void(onnx::NodeProto&)>& visit);
void for_each_graph(onnx::GraphProto& graph, const std::function<void(onnx::GraphProto&)>& visit);

// Removes the attribute.
std::optional<onnx::AttributeProto> take_attribute(onnx::NodeProto& node, std::string_view name);
void set_attribute(onnx::NodeProto& node, const std::string& name, const Attribute& value);

// A node that comes from a function carries that function's opset until it is converted.
void mark_opset(onnx::NodeProto& node, int opset);
void clear_opset_mark(onnx::NodeProto& node);
std::optional<int> marked_opset(const onnx::NodeProto& node);

// Of the default domain, for a model or a function.
template <class Owner>
void set_opset(Owner& owner, int opset) {
  for (onnx::OperatorSetIdProto& imported : *owner.mutable_opset_import()) {
    if (is_default_domain(imported.domain())) imported.set_version(opset);
  }
}

// Gathers what is to take the place of some nodes of a graph and its bodies.
class Replacements {
 public:
  struct Group {
    std::vector<onnx::NodeProto> nodes;
    std::vector<onnx::TensorProto> constants;
  };

  explicit Replacements(Source& source);

  // One that no tensor has.
  std::string new_name(const std::string& wish);
  Group& of(const onnx::NodeProto& node) { return groups_[&node]; }
  // Ends the life of every node of the graph. A group's nodes get the origin of what they replace.
  void apply() && { apply_to(*source_.model->mutable_graph()); }

 private:
  void apply_to(onnx::GraphProto& graph);

  Source& source_;
  boost::unordered_flat_set<std::string> names_;
  std::unordered_map<const onnx::NodeProto*, Group> groups_;
};

// The element types and ranks that converting an opset needs. onnx's inference over a whole model
// trusts it and knows no limits; this asks about one guarded node at a time.
//
// The node has its marked opset. Only short lists have known values, or extents if of integers.
using OutlineVisitor = std::function<void(const Node&, const InputFacts&)>;

// Visits the nodes of the model and its bodies. Throws if it is not well formed.
void visit_in_outline(Source& source, const OutlineVisitor& visit);

}  // namespace opfit
