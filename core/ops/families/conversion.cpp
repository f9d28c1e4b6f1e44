// Operators that change a number format, under ONNX's names and the vendors'.
#include <algorithm>
#include <array>

#include "core/kernels/sets/kernel_set.h"
#include "core/ops/arithmetic.h"
#include "core/ops/cast.h"
#include "core/ops/composition.h"
#include "core/ops/number_format.h"
#include "core/ops/quantized_form.h"
#include "core/ops/table.h"
#include "core/ops/vai_operands.h"

namespace opfit::ops {
namespace {

std::optional<std::int64_t> fixed_point(const Node& node, std::string_view name) {
  const std::optional<std::int64_t> value = fixed_point_attribute(node, name);
  if (!value && node.attribute(name) != nullptr) fail("{} is not a whole number", name);
  return value;
}

Format format_of(const Call& call, DType type) {
  const Node& node = call.node;
  const ConversionSlots slots = conversion_slots(node);
  const Tensor* axis = call.optional(slots.axis);
  const Spread spread{
      .shape = call.input(0).shape(),
      .axis = axis != nullptr ? integer_of(*axis, "the axis") : node.integer("axis", 1),
      .block_size = node.integer("block_size", 0)};
  const std::optional<std::int64_t> position = fixed_point(node, "pos");
  const Tensor scale = position ? fixed_point_scale(*position) : call.input(slots.scale);
  const Tensor* zero_point = call.optional(slots.zero_point);
  if (zero_point == nullptr || !has_settings_as_inputs(node))
    return make_format(type, scale, zero_point, spread);
  // It is int8, whatever the range.
  const Tensor matching = cast(*zero_point, type);
  return make_format(type, scale, &matching, spread);
}

Tensor quantize_by_method(const Call& call) {
  const kernels::Range range{integer_of(call.input(vai::kLeast), "the least value"),
                             integer_of(call.input(vai::kMost), "the greatest value")};
  if (range.lowest > range.highest || range.lowest < INT32_MIN || range.highest > INT32_MAX) {
    fail("opfit cannot quantize to the range from {} to {}", range.lowest, range.highest);
  }
  const std::int64_t method = integer_of(call.input(vai::kMethod), "the rounding method");
  Format format = format_of(call, DType::kInt32);
  format.range = range;
  Tensor x = call.input(0);
  if (!vai::rounds_to_nearest(method)) {
    const Tensor steps = divide(cast(x, DType::kFloat32), format.scale);
    x = result_of(method == vai::kDownward ? "Floor" : "Ceil", {&steps});
    format.scale = scalar(1.0F);
  }
  return cast(quantize(x, format), vai::type_holding(range.lowest, range.highest));
}

// Quark's operators also store half floats, which are scaled and shifted as integers are.
bool stores_half_floats(const Node& node, DType type) {
  return !node.domain.empty() && (type == DType::kFloat16 || type == DType::kBfloat16);
}

// The scale or the zero point of such a format, ready to broadcast.
Tensor half_format_part(const Call& call, std::size_t index) {
  if (call.optional(index) == nullptr && index == 2) return scalar(0.0F);
  const Spread spread{.shape = call.input(0).shape(), .axis = call.node.integer("axis", 1)};
  return make_format(DType::kInt32, call.input(index), nullptr, spread).scale;
}

// AMD's operators may use fewer bits than their type has.
Format narrowed_format_of(const Call& call, DType type) {
  Format format = format_of(call, type);
  if (const std::optional<std::int64_t> bits = fixed_point(call.node, "bit_width")) {
    if (*bits < 1 || *bits > bit_width(type)) {
      fail("bit_width is {}, which {} cannot hold", *bits, name_of(type));
    }
    const std::int64_t spare = bit_width(type) - *bits;
    format.range = {.lowest = format.range.lowest >> spare,
                    .highest = format.range.highest >> spare};
  }
  return format;
}

DType output_type(const Node& node, DType otherwise) {
  const std::int64_t number = node.integer("output_dtype", 0);
  return number == 0 ? otherwise : dtype_from_onnx(number);
}

Tensor quantize_linear(const Call& call) {
  if (has_settings_as_inputs(call.node)) return quantize_by_method(call);
  const std::int64_t precision = call.node.integer("precision", 0);
  if (precision != 0 && dtype_from_onnx(precision) != DType::kFloat32) {
    fail("opfit quantizes with a precision of float32 only");
  }
  const Tensor* zero_point = call.optional(2);
  const DType usual = call.node.domain == "ai.onnx.contrib" ? DType::kInt8 : DType::kUint8;
  const DType type = output_type(call.node, zero_point != nullptr ? zero_point->type() : usual);
  if (stores_half_floats(call.node, type)) {
    const Tensor steps = divide(cast(call.input(0), DType::kFloat32), half_format_part(call, 1));
    return cast(add(steps, half_format_part(call, 2)), type);
  }
  return quantize(call.input(0), narrowed_format_of(call, type));
}

Tensor dequantize_linear(const Call& call) {
  const Tensor& x = call.input(0);
  const Tensor* scale = call.optional(1);
  const DType type = output_type(call.node, scale != nullptr ? scale->type() : DType::kFloat32);
  if (stores_half_floats(call.node, x.type())) {
    const Tensor steps = subtract(cast(x, DType::kFloat32), half_format_part(call, 2));
    return cast(multiply(steps, half_format_part(call, 1)), type);
  }
  return cast(dequantize({x, format_of(call, x.type())}), type);
}

Tensor fix_neuron(const Call& call) {
  const Tensor& x = call.input(0);
  require_float(x);
  // The integers never leave the node, so they take a type that holds any bit_width.
  const Tensor* given = call.optional(2);
  const Tensor zero_point = cast(given != nullptr ? *given : scalar(0), DType::kInt32);
  const std::array inputs{&x, call.optional(1), &zero_point};
  Format format = narrowed_format_of({call.node, inputs}, DType::kInt32);
  if (call.node.attribute("bit_width") == nullptr) format.range = {INT8_MIN, INT8_MAX};
  return cast(dequantize({quantize(x, format), format}), x.type());
}

Outputs dynamic_quantize_linear(const Call& call) {
  const Tensor& x = call.input(0);
  require_type(x, DType::kFloat32, "the input");
  float least = 0;
  float most = 0;
  for (const float value : x.values<float>()) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
  const Tensor scale = scalar(most == least ? 1 : (most - least) / UINT8_MAX);
  const Tensor zero_point = quantize(scalar(-least), make_format(DType::kUint8, scale, nullptr));
  Tensor y(DType::kUint8, x.shape());
  kernels::chosen_set().pointwise({.operation = kernels::Operation::kQuantize,
                                   .rows = 1,
                                   .columns = x.size(),
                                   .a = {x.bytes().data()},
                                   .y = {y.mutable_bytes().data()},
                                   .y_format = {.scale = scale.values<float>()[0],
                                                .zero_point = zero_point.values<std::uint8_t>()[0],
                                                .highest = UINT8_MAX}});
  return {y, scale, zero_point};
}

}  // namespace

void add_conversion_operators(Table& table) {
  table.add("QuantizeLinear", quantize_linear);
  table.add("DequantizeLinear", dequantize_linear);
  table.add("FixNeuron", fix_neuron);
  table.add("DynamicQuantizeLinear", dynamic_quantize_linear);
}

}  // namespace opfit::ops
