#include "executor/planning/byte_formats.h"

#include <algorithm>
#include <cmath>

#include "core/ops/vai_operands.h"

namespace opfit::executor {
namespace {

// Whether a quantizer whose settings are inputs does what ONNX's own does for int8.
bool has_usual_settings(const Analysis& analysis, const Node& node) {
  const auto setting = [&](std::size_t index) -> std::optional<std::int64_t> {
    const std::optional<Tensor> value = analysis.constants().find(node.input(index), 1);
    if (!value || value->size() != 1 || !is_integer(value->type())) return std::nullopt;
    return value->to_integers()[0];
  };
  const std::optional<std::int64_t> method = setting(ops::vai::kMethod);
  return setting(ops::vai::kLeast) == INT8_MIN && setting(ops::vai::kMost) == INT8_MAX && method &&
         ops::vai::rounds_to_nearest(*method);
}

bool has_other_arithmetic(const Analysis& analysis, const Node& node) {
  if (ops::has_settings_as_inputs(node) && ops::conversion_of(node) == ops::Conversion::kQuantize)
    return !has_usual_settings(analysis, node);
  const bool has_other_width =
      node.attribute("bit_width") != nullptr && ops::fixed_point_attribute(node, "bit_width") != 8;
  return has_other_width || node.integer("precision", 0) != 0;
}

}  // namespace

std::optional<ops::Format> byte_format(const Analysis& analysis, const Operand& operand) {
  if (!operand.converted) return {};
  const Quantization& stated = *operand.quantization;
  if (!is_8_bit_integer(stated.type) || stated.block_size != 0) return {};
  const Constants& constants = analysis.constants();
  const Tensor scale =
      stated.position ? ops::fixed_point_scale(*stated.position) : constants.compute(stated.scale);
  const auto is_ordinary = [](float value) { return value > 0 && std::isnormal(value); };
  if (scale.type() != DType::kFloat32) return {};
  if (!std::ranges::all_of(scale.values<float>(), is_ordinary)) return {};
  const Tensor zero_point =
      stated.zero_point == kAbsent ? Tensor(stated.type, {}) : constants.compute(stated.zero_point);
  if (zero_point.type() != stated.type) return {};
  const Shape shape = analysis.type(operand.value).shape().value_or(Shape{});
  if (shape.empty() && (scale.size() != 1 || zero_point.size() != 1)) return {};
  return ops::make_format(stated.type, scale, &zero_point, {.shape = shape, .axis = stated.axis});
}

std::optional<kernels::ByteFormat> per_tensor_format(const Analysis& analysis,
                                                     const Operand& operand) {
  const std::optional<ops::Format> format = byte_format(analysis, operand);
  if (!format || !format->is_per_tensor()) return {};
  return kernels::ByteFormat{
      .is_signed = format->type == DType::kInt8,
      .scale = format->scale.values<float>()[0],
      .zero_point = static_cast<std::int32_t>(format->zero_point.values<std::int64_t>()[0]),
      .lowest = static_cast<std::int32_t>(format->range.lowest),
      .highest = static_cast<std::int32_t>(format->range.highest)};
}

std::optional<kernels::ByteFormat> per_tensor_format(const Analysis& analysis, NodeId conversion) {
  const Node& node = analysis.graph().node(conversion);
  const std::optional<Quantization> stated = converted_format(analysis, conversion);
  if (!stated || has_other_arithmetic(analysis, node)) return {};
  const bool is_round_trip = ops::conversion_of(node) == ops::Conversion::kRoundTrip;
  if (is_round_trip && stated->type != DType::kInt8) return {};
  return per_tensor_format(analysis, Operand{node.input(0), stated, true});
}

bool rounds_otherwise(const Analysis& analysis, const Layer& layer) {
  return std::ranges::any_of(layer.nodes, [&](NodeId id) {
    const Node& node = analysis.graph().node(id);
    return ops::conversion_of(node) == ops::Conversion::kRoundTrip ||
           has_other_arithmetic(analysis, node);
  });
}

DType type_of(const kernels::ByteFormat& format) {
  return format.is_signed ? DType::kInt8 : DType::kUint8;
}

std::optional<kernels::Element> element_of(DType type) {
  if (type == DType::kFloat32) return kernels::Element::kFloat;
  if (type == DType::kInt8) return kernels::Element::kInt8;
  if (type == DType::kUint8) return kernels::Element::kUint8;
  return {};
}

}  // namespace opfit::executor
