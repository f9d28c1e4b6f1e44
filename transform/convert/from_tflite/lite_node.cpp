#include "transform/convert/from_tflite/lite_node.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/attempt.h"
#include "core/model/tflite/operators.h"
#include "core/ops/call.h"
#include "core/ops/cast.h"

namespace opfit::conversion::from_tflite {

Format LiteNode::format_of(ValueId value) const {
  const Value& stated = analysis_.graph().value(value);
  const Type& type = analysis_.type(value);
  if (!type.container.empty() || !is_computable(type.element) ||
      stated.storage != Storage::kOrdinary)
    refuse(fmt::format("'{}', which is {}", stated.name,
                       stated.storage == Storage::kOrdinary ? to_string(type) : "a variable"));
  const Format format{type.element, stated.quantization};
  if (format.is_quantized() && !analysis_.constants().contains(value) &&
      (format.is_per_axis() || (!is_8_bit_integer(format.type) && format.type != DType::kInt16)))
    refuse(fmt::format("an activation in {}, or with several scales", name_of(format.type)));
  return format;
}

void LiteNode::add_input(ValueId value) {
  const std::string& name = analysis_.graph().value(value).name;
  const Format format = format_of(value);
  if (!analysis_.type(value).is_static()) refuse(fmt::format("'{}', whose size is open", name));
  values_[value] = out.input(name, *analysis_.type(value).shape(), format);
}

void LiteNode::translate(NodeId id, Rule rule) {
  node_ = &analysis_.graph().node(id);
  // It lies behind a node that was refused.
  for (const ValueId read : node_->reads()) {
    if (analysis_.graph().value(read).storage != Storage::kOrdinary) format_of(read);
    if (!values_.contains(read) && !analysis_.constants().contains(read)) return stand_in(*node_);
  }
  if (const Fault* fault = analysis_.fault(id);
      fault != nullptr && fault->kind != Fault::Kind::kUnknownOperator)
    refuse("an invalid node: " + fault->detail, "`opfit inspect` gives the particulars.");
  if (node_->outputs.empty() || std::ranges::count(node_->outputs, kAbsent) > 0 || !has(0))
    refuse(node_->op + " with an operand left out");
  out.work_on(node_->origin, analysis_.graph().value(node_->output(0)).name);
  give(rule(*this), 0);
}

void LiteNode::stand_in(const Node& refused) {
  for (const ValueId output : refused.outputs) {
    if (output == kAbsent || !analysis_.type(output).is_static()) continue;
    if (const auto format = attempt([&] { return format_of(output); }).value)
      values_[output] = out.stand_in(*analysis_.type(output).shape(), *format);
  }
}

Held LiteNode::constant(ValueId value) {
  const Value& stated = analysis_.graph().value(value);
  const Node* maker =
      stated.producer == kAbsent ? nullptr : &analysis_.graph().node(stated.producer);
  // Weights stay as they are stored, and so may have another format than this value.
  if (maker != nullptr &&
      (tflite::is_builtin(*maker, "DEQUANTIZE") || tflite::is_builtin(*maker, "DENSIFY"))) {
    const Held x = read(maker->input(0));
    return x.format.is_quantized() ? x : out.as(x, format_of(value));
  }
  Format format = format_of(value);
  Tensor elements = analysis_.constants().compute(value);
  if (format.is_quantized() && format.quantization->block_size > 0) {
    elements = ops::dequantize({elements, format.numbers()});
    format = {};
  }
  if (bit_width(elements.type()) < 8) elements = ops::cast(elements, DType::kInt8);
  const Held x = out.constant(elements, format.quantization);
  out.name(x, stated.name);
  return x;
}

Held LiteNode::read(ValueId value) {
  if (const auto known = values_.find(value); known != values_.end()) return known->second;
  const Held x = constant(value);
  return values_[value] = x;
}

Held LiteNode::copied(std::size_t index) {
  const Held x = input(index);
  const Format result = format_of(node_->output(0));
  return result.is_quantized() && x.format.type == result.type ? out.relabelled(x, result)
                                                               : out.as(x, result);
}

Shape LiteNode::integers(std::size_t index) {
  if (!is_constant(index))
    refuse(fmt::format("{} whose input {} is computed at run time", node_->op, index));
  return out.elements(input(index)).to_integers();
}

std::int64_t LiteNode::axis(std::size_t index, std::int64_t rank) {
  const Shape axes = integers(index);
  if (axes.size() != 1) refuse(node_->op + " without one axis");
  return ops::checked_axis(axes[0], rank);
}

Shape LiteNode::shape(std::size_t index) const {
  const Type& type = analysis_.type(node_->output(index));
  if (!type.is_static()) refuse(node_->op + " whose size is only known at run time");
  return *type.shape();
}

Format LiteNode::format(std::size_t index) const {
  const Format stated = format_of(node_->output(index));
  return tflite::fused_activation(*node_) == "NONE" ? stated : unrounded(stated);
}

Held LiteNode::activated(const Held& x, const Format& format) {
  const std::string_view name = tflite::fused_activation(*node_);
  if (name == "NONE") return out.as(x, format);
  if (name == "RELU") return out.mapped("Relu", {x}, format);
  // LiteRT's kernels ignore the others.
  if (name != "RELU6" && name != "RELU_N1_TO_1")
    refuse(fmt::format("{} with a fused {}", node_->op, name));
  return out.mapped(
      "Clip",
      {x, out.scalar_for(x, name == "RELU6" ? 0 : -1), out.scalar_for(x, name == "RELU6" ? 6 : 1)},
      format);
}

void LiteNode::give(const Held& result, std::size_t index) {
  if (result.is_absent()) return;
  const ValueId value = node_->output(index);
  if (result.size() != element_count(shape(index)))
    refuse(fmt::format("{} whose result is stated to be {}", node_->op, to_string(shape(index))));
  values_[value] = reshaped(activated(result, format_of(value)), shape(index));
  out.name(values_[value], analysis_.graph().value(value).name);
}

}  // namespace opfit::conversion::from_tflite
