// Operators that change a number format, under ONNX's names and the vendors'.
#include <algorithm>

#include "core/kernels/sets/kernel_set.h"
#include "core/ops/cast.h"
#include "core/ops/quantized_form.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

NumberFormat format_converted(const Call& call, const Encoding& encoding) {
  return given_format(call, encoding, conversion_slots(call.node), call.input(0).shape());
}

Tensor quantize_linear(const Call& call) {
  const Encoding encoding = decode(call.node, format_inputs(call));
  if (encoding.precision != DType::kUnknown && encoding.precision != DType::kFloat32)
    fail("opfit quantizes with a precision of float32 only");
  return quantize(call.input(0), format_converted(call, encoding));
}

Tensor dequantize_linear(const Call& call) {
  const NumberFormat format = format_converted(call, decode(call.node, format_inputs(call)));
  const std::int64_t asked = call.node.integer("output_dtype", 0);
  const DType usual = call.optional(1) != nullptr ? call.input(1).type() : DType::kFloat32;
  return cast(dequantize({call.input(0), format}), asked == 0 ? usual : dtype_from_onnx(asked));
}

Tensor fix_neuron(const Call& call) {
  const Tensor& x = call.input(0);
  require_float(x);
  Encoding encoding = decode(call.node, format_inputs(call));
  encoding.type = DType::kInt32;  // which holds any zero point
  const NumberFormat format = format_converted(call, encoding);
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
  const Tensor zero_point = quantize(scalar(-least), make_format({DType::kUint8}, &scale, nullptr));
  Tensor y(DType::kUint8, x.shape());
  kernels::chosen_set().pointwise(
      {.operation = kernels::Operation::kQuantize,
       .rows = 1,
       .columns = x.size(),
       .a = {x.bytes().data()},
       .y = {y.mutable_bytes().data()},
       .y_format = byte_format(make_format({DType::kUint8}, &scale, &zero_point))});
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
