// The one decoder of the forms in which a file states number formats: where a node keeps its
// operands, scales and zero points, and the Encoding of each. Evaluation and analysis both ask it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "core/model/graph.h"
#include "core/ops/number_format.h"
#include "core/ops/traits.h"

namespace opfit::ops {

// Indices into a node's inputs; kAbsent where the operator has no such input.
struct OperandSlots {
  std::size_t data = kAbsent;
  std::size_t scale = kAbsent;
  std::size_t zero_point = kAbsent;
};

// An operator such as QLinearAdd, seen as the float operator that it stands for.
struct QuantizedForm {
  std::vector<OperandSlots> inputs;  // in the float operator's order
  OperandSlots output;
  kernels::Rounding rounding = kernels::Rounding::kBeforeZeroPoint;  // of the output
  std::string_view op;
};

std::optional<QuantizedForm> quantized_form(const Node& node);

// ONNX's own operator `op` with the attributes of `node`, for ops::evaluate.
Node plain_node(const Node& node, std::string_view op);

inline Conversion conversion_of(const Node& node) { return traits_of(node).conversion; }
inline bool is_conversion(const Node& node) { return conversion_of(node) != Conversion::kNone; }

// AMD's PyTorch quantizer writes QuantizeLinear(x, least, most, scale, zero_point, method, axis)
// and DequantizeLinear(x, scale, zero_point, axis). Older releases have no axis.
inline bool has_settings_as_inputs(const Node& conversion) { return conversion.domain == "vai"; }
OperandSlots conversion_slots(const Node& conversion);

// Of the weights of the float operator `op`; -1 for the last.
std::int64_t output_channel_axis(std::string_view op, const Node& node);

// What the decoder asks about a node's inputs, by index. It asks for no values but settings.
struct FormatInputs {
  std::function<std::optional<DType>(std::size_t)> type;    // empty if it is left out
  std::function<std::optional<Tensor>(std::size_t)> value;  // empty if it is not known
};

// Of what a quantizer gives; unknown if that depends on a value that is.
DType quantized_type(const Node& quantizer, const FormatInputs& inputs);
// Throws a refusal if a setting is malformed or not known.
Encoding decode(const Node& conversion, const FormatInputs& inputs);
// `slots` are those of one of the form's inputs, or of its output.
Encoding decode(const Node& node, const QuantizedForm& form, const OperandSlots& slots,
                const FormatInputs& inputs);

FormatInputs format_inputs(const Signature& call);
FormatInputs format_inputs(const Call& call);
// Of a node that is being evaluated. The format is as make_format gives it.
NumberFormat given_format(const Call& call, const Encoding& encoding, const OperandSlots& slots,
                          const Shape& shape = {});

}  // namespace opfit::ops
