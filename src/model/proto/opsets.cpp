#include "model/proto/opsets.h"

#include <fmt/format.h>
#include <onnx/shape_inference/implementation.h>
#include <onnx/version_converter/convert.h>

#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "model/proto/convert.h"
#include "model/proto/convertible.h"
#include "model/proto/schema_table.h"

namespace opfit {
namespace {

constexpr int kOldestOpset = 7;
constexpr int kResizeWithModes = 11;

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

bool broadcasts(const onnx::NodeProto& node) {
  return is_one_of(node.op_type(), {"Add", "Sub", "Mul", "Div", "Pow", "And", "Or", "Xor", "Equal",
                                    "Greater", "Less", "Gemm"});
}

std::optional<std::int64_t> take_attribute(onnx::NodeProto& node, std::string_view name) {
  auto& attributes = *node.mutable_attribute();
  const auto found = std::ranges::find(attributes, name, &onnx::AttributeProto::name);
  if (found == attributes.end()) return std::nullopt;
  const std::int64_t value = found->i();
  attributes.erase(found);
  return value;
}

// Removes the old broadcast attributes, and returns the axis at which the second operand lines up.
std::optional<std::int64_t> take_broadcast_axis(onnx::NodeProto& node) {
  if (broadcasts(node)) take_attribute(node, "broadcast");
  if (node.input_size() != 2 || node.output_size() != 1) return std::nullopt;
  if (node.op_type() == "PRelu") return 1;
  return broadcasts(node) ? take_attribute(node, "axis") : std::nullopt;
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

// The converter passes over other domains, so nodes that it would fail on hide in one: operators
// that ONNX has dropped, and any for which `is_done` holds.
template <class Predicate>
void convert_to(int opset, onnx::ModelProto& model, Predicate is_done) {
  const std::string hidden = "opfit.hidden";
  for (onnx::NodeProto& node : *model.mutable_graph()->mutable_node()) {
    const bool is_dropped = find_schema(node.op_type(), opset) == nullptr;
    if (is_default_domain(node.domain()) && (is_dropped || is_done(node))) node.set_domain(hidden);
  }
  model = onnx::version_conversion::ConvertVersion(model, opset);
  for (onnx::NodeProto& node : *model.mutable_graph()->mutable_node()) {
    if (node.domain() == hidden) node.clear_domain();
  }
}

// Pad has no adapter, and changed only its attribute's name.
bool update_pad(onnx::NodeProto& node) {
  if (node.op_type() != "Pad") return false;
  for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
    if (attribute.name() == "paddings") attribute.set_name("pads");
  }
  return true;
}

bool is_below(const onnx::ModelProto& model, int version) {
  return std::ranges::any_of(model.opset_import(), [&](const onnx::OperatorSetIdProto& opset) {
    return is_default_domain(opset.domain()) && opset.version() < version;
  });
}

// The converter leaves a Resize with the new defaults, which sample at other points.
void keep_old_sampling(onnx::GraphProto& graph) {
  for (onnx::NodeProto& node : *graph.mutable_node()) {
    if (node.op_type() != "Resize" || !is_default_domain(node.domain())) continue;
    for (const auto& [name, value] :
         {std::pair{"coordinate_transformation_mode", "asymmetric"}, {"nearest_mode", "floor"}}) {
      take_attribute(node, name);
      to_proto(name, std::string(value), *node.add_attribute());
    }
  }
}

}  // namespace

bool has_old_opset(const onnx::ModelProto& model) { return is_below(model, kOldestOpset); }

// Opset 6 comes first because older operators have no shape inference, and broadcasts need ranks.
void convert_old_opset(onnx::ModelProto& model) {
  try {
    require_convertible(model);
    convert_to(kOldestOpset - 1, model, update_pad);
    onnx::shape_inference::InferShapes(model);
    align_broadcasts(*model.mutable_graph());
    convert_to(kOldestOpset, model, broadcasts);
  } catch (const std::exception& error) {
    throw Error(fmt::format("its opset is below {}, and converting it failed: {}", kOldestOpset,
                            reason_of(error)),
                "", "Export the model again with a newer opset.");
  }
}

void raise_opset(onnx::ModelProto& model, int opset) {
  // The first IR version that has an opset of 19 or more, and that of 15 to 18.
  const std::int64_t least_ir = opset >= 19 ? 9 : 8;
  const bool had_old_resize = is_below(model, kResizeWithModes);
  try {
    onnx::ModelProto raised = model;
    convert_to(opset, raised, [](const onnx::NodeProto&) { return false; });
    // The converter forgets what describes the model and its graph.
    onnx::GraphProto& graph = *model.mutable_graph();
    *graph.mutable_node() = raised.graph().node();
    if (had_old_resize) keep_old_sampling(graph);
    *graph.mutable_initializer() = raised.graph().initializer();
    *model.mutable_opset_import() = raised.opset_import();
    model.set_ir_version(std::max(model.ir_version(), least_ir));
  } catch (const std::exception& error) {
    throw Error(fmt::format("it cannot be converted to opset {}: {}", opset, reason_of(error)));
  }
}

}  // namespace opfit
