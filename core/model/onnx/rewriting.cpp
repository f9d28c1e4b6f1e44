#include "core/model/onnx/rewriting.h"

#include <fmt/format.h>

#include "core/base/parse_integer.h"
#include "core/model/onnx/convert.h"

namespace opfit {
namespace {

constexpr std::string_view kOpsetMark = "opfit.opset";

}  // namespace

void for_each_node(Nodes& nodes, const std::function<void(onnx::NodeProto&)>& visit) {
  for (onnx::NodeProto& node : nodes) {
    visit(node);
    for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
      if (attribute.has_g()) for_each_node(*attribute.mutable_g()->mutable_node(), visit);
    }
  }
}

void for_each_graph(onnx::GraphProto& graph, const std::function<void(onnx::GraphProto&)>& visit) {
  visit(graph);
  for_each_node(*graph.mutable_node(), [&](onnx::NodeProto& node) {
    for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
      if (attribute.has_g()) visit(*attribute.mutable_g());
    }
  });
}

std::optional<onnx::AttributeProto> take_attribute(onnx::NodeProto& node, std::string_view name) {
  auto& attributes = *node.mutable_attribute();
  const auto found = std::ranges::find(attributes, name, &onnx::AttributeProto::name);
  if (found == attributes.end()) return std::nullopt;
  onnx::AttributeProto taken = *found;
  attributes.erase(found);
  return taken;
}

void set_attribute(onnx::NodeProto& node, const std::string& name, const Attribute& value) {
  take_attribute(node, name);
  to_proto(name, value, *node.add_attribute());
}

void mark_opset(onnx::NodeProto& node, int opset) {
  clear_opset_mark(node);
  onnx::StringStringEntryProto& mark = *node.add_metadata_props();
  mark.set_key(std::string(kOpsetMark));
  mark.set_value(std::to_string(opset));
}

void clear_opset_mark(onnx::NodeProto& node) {
  if (marked_opset(node)) node.mutable_metadata_props()->RemoveLast();
}

std::optional<int> marked_opset(const onnx::NodeProto& node) {
  if (node.metadata_props().empty()) return std::nullopt;
  const onnx::StringStringEntryProto& last = *node.metadata_props().rbegin();
  return last.key() == kOpsetMark ? parse_integer<int>(last.value()) : std::nullopt;
}

Replacements::Replacements(Source& source) : source_(source) {
  for_each_graph(*source.model->mutable_graph(), [&](const onnx::GraphProto& scope) {
    for (const auto& input : scope.input()) names_.insert(input.name());
    for (const auto& tensor : scope.initializer()) names_.insert(tensor.name());
    for (const auto& node : scope.node()) names_.insert(node.output().begin(), node.output().end());
  });
}

std::string Replacements::new_name(const std::string& wish) {
  std::string name = wish;
  for (std::size_t number = names_.size(); !names_.insert(name).second; ++number) {
    name = fmt::format("{}_{}", wish, number);
  }
  return name;
}

void Replacements::apply_to(onnx::GraphProto& graph) {
  // In the graph's own arena, nodes move without being copied.
  Nodes& rebuilt =
      *google::protobuf::Arena::CreateMessage<onnx::GraphProto>(graph.GetArena())->mutable_node();
  for (onnx::NodeProto& node : *graph.mutable_node()) {
    for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
      if (attribute.has_g()) apply_to(*attribute.mutable_g());
    }
    const OriginPtr origin = source_.origins[&node];
    const auto add = [&](onnx::NodeProto& moved) {
      source_.origins[&(*rebuilt.Add() = std::move(moved))] = origin;
    };
    const auto group = groups_.find(&node);
    if (group == groups_.end()) {
      add(node);
      continue;
    }
    std::ranges::for_each(group->second.nodes, add);
    for (const onnx::TensorProto& added : group->second.constants) *graph.add_initializer() = added;
  }
  graph.mutable_node()->Swap(&rebuilt);
}

}  // namespace opfit
