#include "model/proto/upgrade.h"

#include <fmt/format.h>
#include <onnx/inliner/inliner.h>
#include <onnx/shape_inference/implementation.h>
#include <onnx/version_converter/convert.h>

#include <map>
#include <tuple>
#include <unordered_map>

#include "base/error.h"
#include "base/text.h"

namespace opfit {
namespace {

using Nodes = google::protobuf::RepeatedPtrField<onnx::NodeProto>;

constexpr std::size_t kMostInlinedNodes = 2'000'000;
constexpr int kDeepestCall = 64;

// Counts nodes as they would be after inlining, which a few nested functions can multiply.
class InlinedSize {
 public:
  explicit InlinedSize(const onnx::ModelProto& model) {
    for (const onnx::FunctionProto& function : model.functions()) {
      functions_[{function.domain(), function.name(), function.overload()}] = {&function};
    }
  }

  std::size_t of(const Nodes& nodes, int depth) {
    if (depth > kDeepestCall) {
      throw Error(fmt::format("its functions call themselves, or nest over {} deep", kDeepestCall),
                  "", "Export the model without functions.");
    }
    std::size_t count = 0;
    for (const onnx::NodeProto& node : nodes) {
      count += of_call(node, depth);
      for (const auto& attribute : node.attribute()) count += of(attribute.g().node(), depth);
      if (count > kMostInlinedNodes) {
        throw Error(fmt::format("its functions expand to over {} nodes", kMostInlinedNodes), "",
                    "Cut the model, and inspect each part.");
      }
    }
    return count;
  }

 private:
  struct Function {
    const onnx::FunctionProto* proto = nullptr;
    std::optional<std::size_t> size;
  };

  std::size_t of_call(const onnx::NodeProto& node, int depth) {
    const auto found = functions_.find({node.domain(), node.op_type(), node.overload()});
    if (found == functions_.end()) return 1;
    Function& function = found->second;
    if (!function.size) function.size = 1 + of(function.proto->node(), depth + 1);
    return *function.size;
  }

  std::map<std::tuple<std::string, std::string, std::string>, Function> functions_;
};

std::unordered_map<std::string, int> known_ranks(const onnx::GraphProto& graph) {
  std::unordered_map<std::string, int> ranks;
  for (const auto* infos : {&graph.input(), &graph.value_info(), &graph.output()}) {
    for (const onnx::ValueInfoProto& info : *infos) {
      const auto& tensor = info.type().tensor_type();
      if (tensor.has_shape()) ranks[info.name()] = tensor.shape().dim_size();
    }
  }
  for (const auto& tensor : graph.initializer()) ranks[tensor.name()] = tensor.dims_size();
  return ranks;
}

// Removes and returns the axis at which the node's second operand lines up with its first.
std::optional<std::int64_t> take_broadcast_axis(onnx::NodeProto& node) {
  if (node.input_size() != 2 || node.output_size() != 1) return std::nullopt;
  if (node.op_type() == "PRelu") return 1;
  if (!is_one_of(node.op_type(), {"Add", "Sub", "Mul", "Div", "Pow", "And", "Or", "Xor", "Equal",
                                  "Greater", "Less"})) {
    return std::nullopt;
  }
  auto& attributes = *node.mutable_attribute();
  const auto axis = std::ranges::find(attributes, "axis", &onnx::AttributeProto::name);
  if (axis == attributes.end()) return std::nullopt;
  const std::int64_t value = axis->i();
  attributes.erase(axis);
  return value;
}

// onnx's converter ignores the axis: it turns a bias of [C] for axis 1 of NCHW into [C,1,1,1].
void align_broadcasts(onnx::GraphProto& graph) {
  const std::unordered_map<std::string, int> ranks = known_ranks(graph);
  Nodes old;
  old.Swap(graph.mutable_node());
  for (onnx::NodeProto& node : old) {
    const std::optional<std::int64_t> axis = take_broadcast_axis(node);
    if (axis && (!ranks.contains(node.input(0)) || !ranks.contains(node.input(1)))) {
      throw std::runtime_error(fmt::format("the ranks at '{}' are unknown", node.output(0)));
    }
    if (axis && *axis >= 0 && ranks.at(node.input(0)) - ranks.at(node.input(1)) > *axis) {
      onnx::NodeProto& aligned = *graph.add_node();
      aligned.set_op_type("Unsqueeze");
      aligned.add_input(node.input(1));
      aligned.add_output(node.output(0) + "/aligned");
      onnx::AttributeProto& axes = *aligned.add_attribute();
      axes.set_name("axes");
      axes.set_type(onnx::AttributeProto::INTS);
      for (int at = ranks.at(node.input(1)); at < ranks.at(node.input(0)) - *axis; ++at) {
        axes.add_ints(at);
      }
      node.set_input(1, aligned.output(0));
    }
    *graph.add_node() = std::move(node);
  }
}

// Opset 6 comes first because older operators have no shape inference, and broadcasts need ranks.
void convert_old_opset(onnx::ModelProto& model) {
  model = onnx::version_conversion::ConvertVersion(model, kOldestOpset - 1);
  onnx::shape_inference::InferShapes(model);
  align_broadcasts(*model.mutable_graph());
  onnx::shape_inference::InferShapes(model);
  model = onnx::version_conversion::ConvertVersion(model, kOldestOpset);
}

}  // namespace

bool upgrade(onnx::ModelProto& model) {
  const bool has_functions = !model.functions().empty();
  if (has_functions) {
    InlinedSize(model).of(model.graph().node(), 0);
    try {
      onnx::inliner::InlineLocalFunctions(model, /*convert_version=*/true);
    } catch (const std::exception& error) {
      throw Error(fmt::format("its functions cannot be inlined: {}", error.what()), "",
                  "Export the model without functions.");
    }
  }
  const auto is_old = [](const onnx::OperatorSetIdProto& opset) {
    return is_default_domain(opset.domain()) && opset.version() < kOldestOpset;
  };
  if (std::ranges::none_of(model.opset_import(), is_old)) return has_functions;
  try {
    convert_old_opset(model);
  } catch (const std::exception& error) {
    throw Error(fmt::format("its opset is below {}, and converting it failed: {}", kOldestOpset,
                            error.what()),
                "", "Export the model again with a newer opset.");
  }
  return true;
}

}  // namespace opfit
