// Operators that change a number format, under ONNX's names and the vendors'.
#include <algorithm>
#include <array>

#include "kernels/sets/kernel_set.h"
#include "ops/cast.h"
#include "ops/number_format.h"
#include "ops/quantized_form.h"
#include "ops/table.h"

namespace opfit::ops {
namespace {

std::optional<std::int64_t> fixed_point(const Node& node, std::string_view name) {
  const std::optional<std::int64_t> value = fixed_point_attribute(node, name);
  if (!value && node.attribute(name) != nullptr) fail("{} is not a whole number", name);
  return value;
}

Format format_of(const Call& call, DType type) {
  const Node& node = call.node;
  const Spread spread{.shape = call.input(0).shape(),
                      .axis = node.integer("axis", 1),
                      .block_size = node.integer("block_size", 0)};
  const std::optional<std::int64_t> position = fixed_point(node, "pos");
  const Tensor scale = position ? fixed_point_scale(*position) : call.input(1);
  return make_format(type, scale, call.optional(2), spread);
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
  const std::int64_t precision = call.node.integer("precision", 0);
  if (precision != 0 && dtype_from_onnx(precision) != DType::kFloat32) {
    fail("opfit quantizes with a precision of float32 only");
  }
  const Tensor* zero_point = call.optional(2);
  const DType usual = call.node.domain == "ai.onnx.contrib" ? DType::kInt8 : DType::kUint8;
  const DType type = output_type(call.node, zero_point != nullptr ? zero_point->type() : usual);
  return quantize(call.input(0), narrowed_format_of(call, type));
}

Tensor dequantize_linear(const Call& call) {
  const Tensor& x = call.input(0);
  const Tensor* scale = call.optional(1);
  const DType type = output_type(call.node, scale != nullptr ? scale->type() : DType::kFloat32);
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
