#include "model/proto/convertible.h"

#include <fmt/format.h>

#include <stdexcept>
#include <unordered_set>

#include "model/attribute_ranges.h"

namespace opfit {
namespace {

void require_sound_nodes(const Nodes& nodes) {
  for (const onnx::NodeProto& node : nodes) {
    if (node.output().empty() && is_default_domain(node.domain())) {
      throw std::runtime_error(fmt::format("a {} node has no outputs", node.op_type()));
    }
    for (const onnx::AttributeProto& attribute : node.attribute()) {
      if (attribute.has_i()) require_in_range(node.op_type(), attribute.name(), attribute.i());
      require_sound_nodes(attribute.g().node());
    }
  }
}

void require_defined_outputs(const onnx::FunctionProto& function) {
  std::unordered_set<std::string_view> defined(function.input().begin(), function.input().end());
  for (const onnx::NodeProto& node : function.node()) {
    defined.insert(node.output().begin(), node.output().end());
  }
  for (const std::string& output : function.output()) {
    if (defined.contains(output)) continue;
    throw std::runtime_error(
        fmt::format("{} does not define its output '{}'", function.name(), output));
  }
}

}  // namespace

void require_convertible(const onnx::ModelProto& model) {
  require_sound_nodes(model.graph().node());
  for (const onnx::FunctionProto& function : model.functions()) {
    require_sound_nodes(function.node());
    require_defined_outputs(function);
  }
}

}  // namespace opfit
