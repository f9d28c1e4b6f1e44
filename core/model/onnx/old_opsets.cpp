#include "core/model/onnx/upgrades.h"

#include <fmt/format.h>

#include <numeric>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/onnx/convert.h"
#include "core/model/onnx/rewriting.h"

namespace opfit {
namespace {

// For each node, the axis of its first operand at which the second lines up.
using BroadcastAxes = std::unordered_map<const onnx::NodeProto*, std::int64_t>;

[[noreturn]] void refuse_old(const std::string& why) {
  throw Error(fmt::format("its opset is below {}, and converting it failed: {}", kOldestOpset, why),
              "", "Export the model again with a newer opset.");
}

void restate_cast(onnx::NodeProto& node) {
  const std::optional<onnx::AttributeProto> to = take_attribute(node, "to");
  if (!to) return;
  onnx::TensorProto::DataType type{};
  const bool is_named = onnx::TensorProto::DataType_Parse(to->s(), &type);
  set_attribute(node, "to", is_named ? std::int64_t{type} : to->i());
}

void restate_upsample(onnx::NodeProto& node) {
  const std::optional<onnx::AttributeProto> height = take_attribute(node, "height_scale");
  const std::optional<onnx::AttributeProto> width = take_attribute(node, "width_scale");
  if (height && width)
    set_attribute(node, "scales", std::vector{1.F, 1.F, height->f(), width->f()});
  for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
    if (attribute.name() == "mode" && attribute.s() == "bilinear") attribute.set_s("linear");
  }
}

void restate_pool_order(onnx::NodeProto& node) {
  constexpr float kHighestOrder = 1 << 16;
  for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
    const float order = attribute.f();
    const bool is_in_range = order >= 1 && order <= kHighestOrder;
    if (attribute.name() != "p" || !is_in_range) continue;
    const auto whole = static_cast<std::int64_t>(order);
    if (static_cast<float>(whole) == order) return set_attribute(node, "p", whole);
  }
}

// What is malformed stays so, and is blocked as in any other opset.
void restate_attributes(onnx::NodeProto& node) {
  const std::string& op = node.op_type();
  take_attribute(node, "consumed_inputs");
  take_attribute(node, "output_sequence");
  if (const auto is_test = take_attribute(node, "is_test"); is_test && is_test->i() == 0) {
    refuse_old(fmt::format("a {} node is in training mode", op));
  }
  if (const auto pads = op == "Pad" ? take_attribute(node, "paddings") : std::nullopt) {
    set_attribute(node, "pads", Shape(pads->ints().begin(), pads->ints().end()));
  }
  if (op == "Concat") {
    const std::optional<onnx::AttributeProto> axis = take_attribute(node, "axis");
    set_attribute(node, "axis", axis ? axis->i() : 1);
  }
  if (op == "Cast") restate_cast(node);
  if (op == "Upsample") restate_upsample(node);
  if (op.ends_with("LpPool")) restate_pool_order(node);
}

// Removes the old broadcast attributes.
std::optional<std::int64_t> take_broadcast_axis(onnx::NodeProto& node) {
  const bool broadcasts = is_one_of(node.op_type(), {"Add", "Sub", "Mul", "Div", "Pow", "And", "Or",
                                                     "Xor", "Equal", "Greater", "Less", "Gemm"});
  if (broadcasts) take_attribute(node, "broadcast");
  if (node.input_size() != 2 || node.output_size() != 1) return std::nullopt;
  if (node.op_type() == "PRelu") return 1;
  const auto axis = broadcasts ? take_attribute(node, "axis") : std::nullopt;
  return axis ? std::optional(axis->i()) : std::nullopt;
}

void make_shapes_inputs(Source& source, const std::function<bool(const onnx::NodeProto&)>& is_old) {
  Replacements names(source);
  for_each_graph(*source.model->mutable_graph(), [&](onnx::GraphProto& graph) {
    for (onnx::NodeProto& node : *graph.mutable_node()) {
      if (node.op_type() != "Reshape" || !is_old(node) || node.output().empty()) continue;
      const std::optional<onnx::AttributeProto> shape = take_attribute(node, "shape");
      if (!shape) continue;
      onnx::TensorProto& tensor = *graph.add_initializer();
      to_proto(Tensor::of({shape->ints_size()}, Shape(shape->ints().begin(), shape->ints().end())),
               tensor);
      tensor.set_name(names.new_name(node.output(0) + "/shape"));
      node.add_input(tensor.name());
    }
  });
}

// A bias of [C] for axis 1 of NCHW becomes [C,1,1].
void align(const Node& node, const InputFacts& inputs, std::int64_t axis,
           Replacements& replacements) {
  const Type* first = inputs.type(0);
  const Type* second = inputs.type(1);
  if (first == nullptr || second == nullptr || axis < 0 || second->dims == Dims{}) return;
  if (!first->dims || !second->dims) {
    refuse_old(fmt::format("the ranks at '{}' are unknown", node.proto->output(0)));
  }
  const std::int64_t room = first->rank() - second->rank();
  if (room <= axis) return;
  Shape axes(room - axis);
  std::iota(axes.begin(), axes.end(), second->rank());
  onnx::NodeProto aligned;
  aligned.set_op_type("Unsqueeze");
  aligned.add_input(node.proto->input(1));
  aligned.add_output(replacements.new_name(node.proto->output(0) + "/aligned"));
  set_attribute(aligned, "axes", axes);
  if (marked_opset(*node.proto)) mark_opset(aligned, kOldestOpset);
  onnx::NodeProto reader = *node.proto;
  reader.set_input(1, aligned.output(0));
  replacements.of(*node.proto).nodes = {aligned, reader};
}

void align_broadcasts(Source& source, const BroadcastAxes& axes) {
  Replacements replacements(source);
  visit_in_outline(source, [&](const Node& node, const InputFacts& inputs) {
    if (const auto axis = axes.find(node.proto); axis != axes.end())
      align(node, inputs, axis->second, replacements);
  });
  std::move(replacements).apply();
}

}  // namespace

void restate_old_nodes(Source& source) {
  onnx::ModelProto& model = *source.model;
  const int opset = imported_opset(model).value_or(kOldestOpset);
  const auto is_old = [opset](const onnx::NodeProto& node) {
    return is_default_domain(node.domain()) && marked_opset(node).value_or(opset) < kOldestOpset;
  };
  make_shapes_inputs(source, is_old);
  BroadcastAxes axes;
  for_each_node(*model.mutable_graph()->mutable_node(), [&](onnx::NodeProto& node) {
    if (!is_old(node)) return;
    restate_attributes(node);
    if (const std::optional<std::int64_t> axis = take_broadcast_axis(node)) axes[&node] = *axis;
    if (marked_opset(node)) mark_opset(node, kOldestOpset);
  });
  if (opset < kOldestOpset) source.converted_from = opset;
  set_opset(model, std::max(opset, kOldestOpset));
  if (!axes.empty()) align_broadcasts(source, axes);
}

}  // namespace opfit
