#include "executor/planning/byte_formats.h"

#include <algorithm>
#include <cmath>

namespace opfit::executor {

std::optional<NumberFormat> byte_format(const Analysis& analysis, const Operand& operand) {
  if (!operand.converted) return {};
  const StatedFormat& stated = *operand.quantization;
  const bool rounds_as_kernels_do =
      stated.rounding <= kernels::Rounding::kAfterZeroPoint && stated.precision == DType::kUnknown;
  if (!is_8_bit_integer(stated.type) || stated.range != integer_range(stated.type) ||
      stated.block_size != 0 || !rounds_as_kernels_do)
    return {};
  const Shape shape = analysis.type(operand.value).shape().value_or(Shape{});
  const auto is_usable = [&](ValueId parameter, DType type) {
    return parameter == kAbsent || (analysis.type(parameter).element == type &&
                                    (!shape.empty() || analysis.type(parameter).elements() == 1));
  };
  if (!is_usable(stated.position ? kAbsent : stated.scale, DType::kFloat32) ||
      !is_usable(stated.zero_point, stated.type))
    return {};
  NumberFormat format = stated.for_shape(analysis, shape);
  const auto is_ordinary = [](float scale) { return scale > 0 && std::isnormal(scale); };
  return std::ranges::all_of(format.scales, is_ordinary) ? std::optional(std::move(format))
                                                         : std::nullopt;
}

std::optional<kernels::ByteFormat> per_tensor_format(const Analysis& analysis,
                                                     const Operand& operand) {
  const std::optional<NumberFormat> format = byte_format(analysis, operand);
  return format && format->is_per_tensor() ? std::optional(ops::byte_format(*format))
                                           : std::nullopt;
}

std::optional<kernels::ByteFormat> per_tensor_format(const Analysis& analysis, NodeId conversion) {
  const std::optional<StatedFormat> stated = converted_format(analysis, conversion);
  return per_tensor_format(
      analysis, Operand{analysis.graph().node(conversion).input(0), stated, stated.has_value()});
}

bool has_a_round_trip(const Analysis& analysis, const Layer& layer) {
  return std::ranges::any_of(layer.nodes, [&](NodeId id) {
    return ops::conversion_of(analysis.graph().node(id)) == ops::Conversion::kRoundTrip;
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
