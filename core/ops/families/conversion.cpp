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

Inference converted_types(const Signature& call) {
  if (call.node.outputs.size() != 1) fail("it needs an input and one output");
  Type type = call.type(0);
  const Conversion conversion = call.traits.conversion;
  if (conversion == Conversion::kQuantize)
    type.element = quantized_type(call.node, format_inputs(call));
  if (conversion == Conversion::kDequantize)
    type.element = call.has(1) ? call.type(1).element : DType::kFloat32;
  return {{type}};
}

Ranks dynamic_ranks(const Signature& call) { return {call.rank(0), Rank(0)}; }

}  // namespace

void add_conversion_operators(Table& table) {
  const auto add = [&](std::string_view name, Kernel kernel, Conversion way,
                       std::string_view plain) {
    for (const std::string_view domain :
         {"", "com.microsoft", "ai.onnx.contrib", "com.vai.quantize", "com.amd.quark", "vai"}) {
      const bool is_plain = domain.empty() && name == plain;
      table.add(domain, name, kernel,
                {.family = kConversion,
                 .properties = is_plain ? kNoProperty : kStandsIn,
                 .like = is_plain ? "" : plain,
                 .conversion = way,
                 .types = converted_types});
    }
  };
  for (const char* name : {"QuantizeLinear", "VitisQuantizeLinear", "ExtendedQuantizeLinear"})
    add(name, quantize_linear, Conversion::kQuantize, "QuantizeLinear");
  for (const char* name : {"DequantizeLinear", "VitisDequantizeLinear", "ExtendedDequantizeLinear"})
    add(name, dequantize_linear, Conversion::kDequantize, "DequantizeLinear");
  add("FixNeuron", fix_neuron, Conversion::kRoundTrip, "FixNeuron");
  table.add("DynamicQuantizeLinear", dynamic_quantize_linear, {.ranks = dynamic_ranks});
  // Round trips through formats that have a scale for each block.
  for (const char* name :
       {"BFPQuantizeDequantize", "BFPFixNeuron", "MXQuantizeDequantize", "MXFixNeuron"}) {
    for (const char* domain : {"com.amd.quark", "com.vai.quantize"})
      table.add(domain, name, kNoKernel, {.types = converted_types});
  }
}

}  // namespace opfit::ops
