#include "core/analysis/number_formats.h"

#include <algorithm>
#include <ranges>

#include "core/base/text.h"
#include "core/ops/vai_operands.h"

namespace opfit {
namespace {

using Formats = std::unordered_map<ValueId, Quantization>;
using ops::Conversion;

bool has_constant_parameters(const Analysis& analysis, const Quantization& format) {
  const Constants& constants = analysis.constants();
  return (constants.contains(format.scale) || (format.scale == kAbsent && format.position)) &&
         (constants.contains(format.zero_point) || format.zero_point == kAbsent);
}

DType signed_type_of_width(std::int64_t bits) {
  for (const DType type : {DType::kInt2, DType::kInt4, DType::kInt8, DType::kInt16}) {
    if (bits <= bit_width(type)) return type;
  }
  return DType::kInt32;
}

// Empty if it, or another setting that is an input, is only known at run time.
std::optional<std::int64_t> conversion_axis(const Analysis& analysis, const Node& node,
                                            const ops::ConversionSlots& slots) {
  if (!ops::has_settings_as_inputs(node)) return node.integer("axis", 1);
  const Constants& constants = analysis.constants();
  for (const ValueId setting : std::span(node.inputs).subspan(1)) {
    if (setting != kAbsent && !constants.contains(setting)) return std::nullopt;
  }
  if (node.input(slots.axis) == kAbsent) return 1;
  const std::optional<Tensor> axis = constants.find(node.input(slots.axis), 1);
  if (!axis || axis->size() != 1 || !is_integer(axis->type())) return std::nullopt;
  return axis->to_integers()[0];
}

// The inputs whose elements reach the outputs unchanged.
std::span<const ValueId> moved_inputs(const Node& node) {
  const bool picks = node.domain.empty() &&
                     is_one_of(node.op, {"Pad", "MaxPool", "GlobalMaxPool", "Resize", "Upsample"});
  if (node.inputs.empty() || !(picks || only_moves_data(node))) return {};
  return node.op == "Concat" ? std::span(node.inputs) : std::span(node.inputs).first(1);
}

void add_stated_formats(const Analysis& analysis, NodeId id, Formats& formats) {
  const Node& node = analysis.graph().node(id);
  if (const std::optional<Quantization> format = converted_format(analysis, id)) {
    formats[node.output(0)] = *format;
    if (ops::conversion_of(node) == Conversion::kDequantize)
      formats.emplace(node.input(0), *format);
  } else if (const auto form = ops::quantized_form(node)) {
    const auto add = [&](const ops::OperandSlots& slots, ValueId value) {
      if (const auto own = operand_format(analysis, node, slots, value))
        formats.emplace(value, *own);
    };
    for (const ops::OperandSlots& slots : form->inputs) add(slots, node.input(slots.data));
    add(form->output, node.output(0));
  }
}

void carry_backwards(const Analysis& analysis, Formats& formats) {
  const Graph& graph = analysis.graph();
  std::vector<int> readers(graph.values().size());
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    if (analysis.role(id) != Role::kWork) continue;
    for (const ValueId read : graph.node(id).reads()) ++readers[read];
  }
  for (const Node& node : graph.nodes() | std::views::reverse) {
    const auto found = formats.find(node.output(0));
    if (found == formats.end() || node.inputs.empty()) continue;
    const Quantization format = found->second;
    const bool converts = ops::is_conversion(node);
    for (const ValueId input : converts ? std::span(node.inputs).first(1) : moved_inputs(node)) {
      if (input != kAbsent && readers[input] == 1) formats.emplace(input, format);
    }
  }
}

void carry_forwards(const Analysis& analysis, Formats& formats) {
  for (const Node& node : analysis.graph().nodes()) {
    const std::span<const ValueId> inputs = moved_inputs(node);
    const auto has_format = [&](ValueId value) { return formats.contains(value); };
    if (inputs.empty() || !std::ranges::all_of(inputs, has_format)) continue;
    const Quantization format = formats.at(inputs[0]);
    for (const ValueId output : node.outputs) {
      if (output != kAbsent && analysis.type(output).element == analysis.type(inputs[0]).element) {
        formats.emplace(output, format);
      }
    }
  }
}

}  // namespace

bool only_moves_data(const Node& node) {
  return node.domain.empty() &&
         is_one_of(node.op, {"Reshape", "Flatten", "Squeeze", "Unsqueeze", "Transpose", "Identity",
                             "Dropout", "Concat", "Slice", "Split", "Gather", "Tile", "Expand",
                             "DepthToSpace", "SpaceToDepth"});
}

std::optional<Quantization> converted_format(const Analysis& analysis, NodeId id) {
  const Node& node = analysis.graph().node(id);
  const Conversion conversion = ops::conversion_of(node);
  if (conversion == Conversion::kNone || analysis.fault(id) != nullptr) return std::nullopt;
  if (node.input(0) == kAbsent || node.output(0) == kAbsent) return std::nullopt;
  const ValueId integers = conversion == Conversion::kQuantize ? node.output(0) : node.input(0);
  const ops::ConversionSlots slots = ops::conversion_slots(node);
  const std::optional<std::int64_t> axis = conversion_axis(analysis, node, slots);
  if (!axis) return std::nullopt;
  const Quantization format{
      .type = conversion == Conversion::kRoundTrip
                  ? signed_type_of_width(ops::fixed_point_attribute(node, "bit_width").value_or(8))
                  : analysis.type(integers).element,
      .scale = node.input(slots.scale),
      .zero_point = node.input(slots.zero_point),
      .axis = *axis,
      .block_size = node.integer("block_size", 0),
      .position = ops::fixed_point_attribute(node, "pos")};
  return has_constant_parameters(analysis, format) ? std::optional(format) : std::nullopt;
}

std::optional<Quantization> operand_format(const Analysis& analysis, const Node& node,
                                           const ops::OperandSlots& slots, ValueId integers) {
  if (integers == kAbsent) return std::nullopt;
  // Only weights have several scales: one for each output channel.
  const bool has_channels_first = node.op == "QLinearConv" || node.integer("transB", 0) != 0;
  const Quantization format{.type = analysis.type(integers).element,
                            .scale = node.input(slots.scale),
                            .zero_point = node.input(slots.zero_point),
                            .axis = has_channels_first ? 0 : -1};
  return has_constant_parameters(analysis, format) ? std::optional(format) : std::nullopt;
}

Formats implied_formats(const Analysis& analysis) {
  Formats formats;
  for (NodeId id = 0; id < analysis.graph().nodes().size(); ++id) {
    if (analysis.role(id) != Role::kDead) add_stated_formats(analysis, id, formats);
  }
  if (formats.empty()) return formats;
  carry_backwards(analysis, formats);
  carry_forwards(analysis, formats);
  return formats;
}

}  // namespace opfit
