#include "core/ops/quantized_form.h"

#include "core/base/parse_integer.h"
#include "core/ops/call.h"
#include "core/ops/signature.h"

namespace opfit::ops {
namespace {

using kernels::Rounding;

// The inputs of a quantizer that has its settings as inputs.
constexpr std::size_t kLeastSlot = 1;
constexpr std::size_t kMostSlot = 2;
constexpr std::size_t kMethodSlot = 5;

std::optional<std::int64_t> known_setting(const FormatInputs& inputs, std::size_t index) {
  const std::optional<Tensor> value = inputs.value(index);
  if (!value || value->size() != 1 || !is_integer(value->type())) return std::nullopt;
  return value->to_integers()[0];
}

std::int64_t setting(const FormatInputs& inputs, std::size_t index, std::string_view role) {
  if (const std::optional<std::int64_t> value = known_setting(inputs, index)) return *value;
  fail("{} must be one whole number", role);
}

// Signed, unless only unsigned bytes would do.
DType type_holding(kernels::Range range) {
  for (const DType type : {DType::kInt8, DType::kUint8, DType::kInt16}) {
    const auto [lowest, highest] = integer_range(type);
    if (range.lowest >= lowest && range.highest <= highest) return type;
  }
  return DType::kInt32;
}

void decode_range_and_method(Encoding& encoding, const FormatInputs& inputs) {
  constexpr std::int64_t kDownward = 4;
  constexpr std::int64_t kUpward = 7;
  const std::int64_t least = setting(inputs, kLeastSlot, "the least value");
  const std::int64_t most = setting(inputs, kMostSlot, "the greatest value");
  if (least > most || least < INT32_MIN || most > INT32_MAX)
    fail("opfit cannot quantize to the range from {} to {}", least, most);
  encoding.range = {least, most};
  // The other methods differ only on ties. Those go to even here, as in the quantizer's own export
  // to ONNX's operators.
  const std::int64_t method = setting(inputs, kMethodSlot, "the rounding method");
  if (method == kDownward) encoding.rounding = Rounding::kDownward;
  if (method == kUpward) encoding.rounding = Rounding::kUpward;
}

// AMD's operators give the width and the binary point as attributes, in text or as integers.
std::optional<std::int64_t> fixed_point_attribute(const Node& node, std::string_view name) {
  if (node.attribute(name) == nullptr) return std::nullopt;
  if (const auto* number = node.find<std::int64_t>(name)) return *number;
  if (const auto number = parse_integer<std::int64_t>(node.text(name, ""))) return number;
  fail("{} is not a whole number", name);
}

// The integers of a round trip never leave the node, so they take any type that holds them.
DType round_trip_type(std::int64_t bits) {
  for (const DType type : {DType::kInt2, DType::kInt4, DType::kInt8, DType::kInt16}) {
    if (bits <= bit_width(type)) return type;
  }
  return DType::kInt32;
}

// They may use fewer bits than their type has.
void narrow(Encoding& encoding, std::int64_t bits) {
  const std::int64_t width = bit_width(encoding.type);
  if (bits < 1 || bits > width)
    fail("bit_width is {}, which {} cannot hold", bits, name_of(encoding.type));
  encoding.range.lowest >>= width - bits;
  encoding.range.highest >>= width - bits;
}

}  // namespace

std::optional<QuantizedForm> quantized_form(const Node& node) {
  const Traits& traits = traits_of(node);
  if (traits.form == nullptr) return std::nullopt;
  QuantizedForm form = traits.form(node);
  form.op = traits.like;
  return form;
}

Node plain_node(const Node& node, std::string_view op) {
  Node plain = node;
  plain.op = op;
  plain.domain.clear();
  return plain;
}

OperandSlots conversion_slots(const Node& conversion) {
  const bool has_a_range_first =
      has_settings_as_inputs(conversion) && conversion_of(conversion) == Conversion::kQuantize;
  return has_a_range_first ? OperandSlots{0, kMostSlot + 1, kMostSlot + 2} : OperandSlots{0, 1, 2};
}

std::int64_t output_channel_axis(std::string_view op, const Node& node) {
  const Traits& traits = traits_of(op);
  if (traits.is(kConvolution)) return traits.has(kTransposed) ? 1 : 0;
  return op != "MatMul" && node.integer("transB", 0) != 0 ? 0 : -1;
}

DType quantized_type(const Node& quantizer, const FormatInputs& inputs) {
  if (has_settings_as_inputs(quantizer)) {
    const std::optional<std::int64_t> least = known_setting(inputs, kLeastSlot);
    const std::optional<std::int64_t> most = known_setting(inputs, kMostSlot);
    return least && most ? type_holding({*least, *most}) : DType::kUnknown;
  }
  if (const std::int64_t number = quantizer.integer("output_dtype", 0); number != 0)
    return dtype_from_onnx(number);
  return inputs.type(2).value_or(quantizer.domain == "ai.onnx.contrib" ? DType::kInt8
                                                                       : DType::kUint8);
}

Encoding decode(const Node& conversion, const FormatInputs& inputs) {
  const Conversion way = conversion_of(conversion);
  const bool quantizes = way == Conversion::kQuantize;
  const std::optional<std::int64_t> bits = way == Conversion::kDequantize
                                               ? std::nullopt
                                               : fixed_point_attribute(conversion, "bit_width");
  Encoding encoding{.type = quantizes ? quantized_type(conversion, inputs)
                            : way == Conversion::kRoundTrip
                                ? round_trip_type(bits.value_or(8))
                                : inputs.type(0).value_or(DType::kUnknown),
                    .axis = conversion.integer("axis", 1),
                    .block_size = conversion.integer("block_size", 0),
                    .position = fixed_point_attribute(conversion, "pos"),
                    .precision = dtype_from_onnx(conversion.integer("precision", 0))};
  if (bits && !is_float(encoding.type)) narrow(encoding, *bits);
  if (!has_settings_as_inputs(conversion)) return encoding;
  if (quantizes) decode_range_and_method(encoding, inputs);
  const std::size_t axis = quantizes ? kMethodSlot + 1 : 3;
  if (inputs.type(axis)) encoding.axis = setting(inputs, axis, "the axis");
  return encoding;
}

Encoding decode(const Node& node, const QuantizedForm& form, const OperandSlots& slots,
                const FormatInputs& inputs) {
  // Only weights have several scales: one for each output channel.
  const std::int64_t axis = output_channel_axis(form.op, node);
  if (slots.data != kAbsent)
    return {.type = inputs.type(slots.data).value_or(DType::kUnknown), .axis = axis};
  DType type = inputs.type(slots.zero_point).value_or(DType::kUnknown);
  for (const OperandSlots& input : form.inputs) {
    if (type == DType::kUnknown && input.scale != kAbsent)
      type = inputs.type(input.data).value_or(type);
  }
  return {.type = type, .rounding = form.rounding, .axis = axis};
}

FormatInputs format_inputs(const Call& call) {
  const auto type = [&call](std::size_t index) {
    return call.optional(index) != nullptr ? std::optional(call.input(index).type()) : std::nullopt;
  };
  const auto value = [&call](std::size_t index) {
    return call.optional(index) != nullptr ? std::optional(call.input(index)) : std::nullopt;
  };
  return {type, value};
}

FormatInputs format_inputs(const Signature& call) {
  const auto type = [&call](std::size_t index) {
    return call.has(index) ? std::optional(call.type(index).element) : std::nullopt;
  };
  return {type, [&call](std::size_t index) { return call.constant(index); }};
}

NumberFormat given_format(const Call& call, const Encoding& encoding, const OperandSlots& slots,
                          const Shape& shape) {
  const Node& node = call.node;
  // Of all floats, only Quark's operators store any: half ones.
  const bool stores_halves = is_conversion(node) && !node.domain.empty() &&
                             is_float(encoding.type) && bit_width(encoding.type) == 16;
  if (!stores_halves && (!is_integer(encoding.type) || bit_width(encoding.type) > 32))
    fail("opfit quantizes to integers of up to 32 bits, not to {}", name_of(encoding.type));
  const Tensor* zero_point = call.optional(slots.zero_point);
  const bool takes_any_zero = stores_halves || has_settings_as_inputs(node) ||
                              conversion_of(node) == Conversion::kRoundTrip;
  if (zero_point != nullptr && !takes_any_zero)
    require_type(*zero_point, encoding.type, "the zero point");
  const bool has_scale = slots.scale != kAbsent && !encoding.position;
  return make_format(encoding, has_scale ? &call.input(slots.scale) : nullptr, zero_point, shape);
}

}  // namespace opfit::ops
