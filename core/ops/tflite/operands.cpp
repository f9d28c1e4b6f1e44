#include "core/ops/tflite/operands.h"

#include <cmath>

#include "core/model/tflite/operators.h"
#include "core/ops/arithmetic.h"
#include "core/ops/cast.h"

namespace opfit::ops::lite {
namespace {

const StatedTensor& stated_among(const Node& node, std::vector<StatedTensor> StatedOperands::* list,
                                 std::size_t index) {
  static const StatedTensor kUnstated;
  const bool is_stated = node.stated && index < ((*node.stated).*list).size();
  return is_stated ? ((*node.stated).*list)[index] : kUnstated;
}

const Quantization& quantization_of(const StatedTensor& stated, std::string_view role) {
  if (!stated.quantization || stated.quantization->scales.empty())
    fail("{} is {}, but has no scale", role, name_of(stated.type.element));
  return *stated.quantization;
}

}  // namespace

const StatedTensor& stated_input(const Node& node, std::size_t index) {
  return stated_among(node, &StatedOperands::inputs, index);
}

const StatedTensor& stated_output(const Node& node, std::size_t index) {
  return stated_among(node, &StatedOperands::outputs, index);
}

bool is_quantized(const StatedTensor& stated) {
  const DType type = stated.type.element;
  return stated.quantization && is_integer(type) && bit_width(type) <= 16;
}

Format format_of(const StatedTensor& stated, std::string_view role) {
  const DType type = stated.type.element;
  if (!is_integer(type) || (bit_width(type) > 16 && type != DType::kInt32))
    fail("{} is {}, but must be quantized", role, name_of(type));
  const Quantization& given = quantization_of(stated, role);
  if (given.scales.size() != 1) fail("{} has {} scales, not one", role, given.scales.size());
  const float scale = given.scales[0];
  if (!std::isfinite(scale) || scale <= 0) fail("{} has a scale of {}", role, scale);
  const kernels::Range range = integer_range(type);
  const std::int64_t zero_point = given.zero_points.at(0);
  if (zero_point < range.lowest || zero_point > range.highest)
    fail("{} has a zero point of {}, which no {} is", role, zero_point, name_of(type));
  return {type, scale, static_cast<std::int32_t>(zero_point), range};
}

Format input_format(const Node& node, std::size_t index) {
  const StatedTensor& stated = stated_input(node, index);
  if (stated.type.element == DType::kInt32) fail("an input is int32, but must have 8 or 16 bits");
  return format_of(stated, "an input");
}

Format output_format(const Node& node) {
  return within(format_of(stated_output(node), "the output"), activation_bounds(node));
}

Format within(Format format, const Bounds& bounds) {
  const auto nearest = [all = format](float real) {
    return kernels::quantize(real, all.scale, all.zero_point, all.range,
                             kernels::Rounding::kTiesAway);
  };
  format.range = {nearest(bounds.least), nearest(bounds.most)};
  return format;
}

NumberFormat number_format(const StatedTensor& stated, const Shape& shape) {
  const Quantization& given = quantization_of(stated, "a tensor");
  for (const float scale : given.scales) {
    if (!std::isfinite(scale)) fail("a tensor has a scale of {}", scale);
  }
  Shape counts{std::ssize(given.scales)};
  if (given.block_size > 0) {
    counts = shape;
    std::int64_t& blocks = counts[checked_axis(given.axis, std::ssize(shape))];
    blocks = checked_sum(blocks, given.block_size - 1) / given.block_size;
  }
  const Tensor scales = vector_of(given.scales).reshaped(counts);
  const Tensor zero_points = vector_of(given.zero_points).reshaped(counts);
  return make_format({.type = stated.type.element,
                      .rounding = kernels::Rounding::kTiesAway,
                      .axis = given.axis,
                      .block_size = given.block_size},
                     &scales, &zero_points, shape);
}

Bounds bounds_named(std::string_view activation) {
  if (activation == "RELU") return {0};
  if (activation == "RELU6") return {0, 6};
  if (activation == "RELU_N1_TO_1") return {-1, 1};
  if (activation == "RELU_0_TO_1") return {0, 1};
  return {};
}

Bounds activation_bounds(const Node& node) { return bounds_named(tflite::fused_activation(node)); }

Tensor clipped(const Tensor& x, const Bounds& bounds) {
  const auto bound = [&](float real) { return cast(scalar(real), x.type()); };
  const Tensor raised = std::isinf(bounds.least) ? x : maximum(x, bound(bounds.least));
  return std::isinf(bounds.most) ? raised : minimum(raised, bound(bounds.most));
}

Tensor activated(const Node& node, const Tensor& y) { return clipped(y, activation_bounds(node)); }

Tensor steps_of(const Tensor& x, std::int32_t zero_point) {
  Tensor wide = cast(x, DType::kInt32);
  if (zero_point == 0) return wide;
  return each_of<std::int32_t>(wide, [=](std::int32_t value) {
    return static_cast<std::int32_t>(std::int64_t{value} - zero_point);
  });
}

Tensor input_steps(const Call& call, std::size_t index) {
  return steps_of(call.input(index), input_format(call.node, index).zero_point);
}

Tensor stored(const Tensor& steps, const Format& format) {
  const auto shifted = [&format](std::int32_t value) {
    return static_cast<std::int32_t>(std::clamp(std::int64_t{value} + format.zero_point,
                                                format.range.lowest, format.range.highest));
  };
  return cast(each_of<std::int32_t>(steps, shifted), format.type);
}

Tensor reals(const Call& call, std::size_t index) {
  const Tensor& x = call.input(index);
  if (is_float(x.type())) return cast(x, DType::kFloat32);
  return dequantize({x, number_format(stated_input(call.node, index), x.shape())});
}

Tensor from_reals(const Node& node, const Tensor& y) {
  const StatedTensor& stated = stated_output(node);
  if (!is_integer(stated.type.element)) return y;
  const NumberFormat format = number_format(stated, y.shape());
  if (std::ranges::min(format.scales) <= 0)
    fail("the output has a scale of {}", std::ranges::min(format.scales));
  return quantize(y, format);
}

Tensor real_zero(DType type, const StatedTensor& stated) {
  if (!stated.quantization || stated.quantization->zero_points.empty()) return {type, {}};
  return cast(scalar(stated.quantization->zero_points[0]), type);
}

}  // namespace opfit::ops::lite
