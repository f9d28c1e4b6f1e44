// Where quantized operators keep their operands, scales and zero points.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/model/graph.h"

namespace opfit::ops {

// Indices into a node's inputs; kAbsent where the operator has no such input.
struct OperandSlots {
  std::size_t data = kAbsent;
  std::size_t scale = kAbsent;
  std::size_t zero_point = kAbsent;
};

// An operator such as QLinearAdd, seen as the float operator that it stands for.
struct QuantizedForm {
  std::string_view op;
  std::vector<OperandSlots> inputs;  // in the float operator's order
  OperandSlots output;
};

std::optional<QuantizedForm> quantized_form(const Node& node);

// ONNX's own operator `op` with the attributes of `node`, for ops::evaluate.
Node plain_node(const Node& node, std::string_view op);

// Operators that only change a number format, under any vendor's name. All take the tensor first;
// vai_operands.h says where the rest is.
enum class Conversion : std::uint8_t {
  kNone,
  kQuantize,
  kDequantize,
  kRoundTrip,  // float to float, as FixNeuron
};

Conversion conversion_of(const Node& node);
inline bool is_conversion(const Node& node) { return conversion_of(node) != Conversion::kNone; }

// AMD's operators give the width and the binary point as attributes, in text or as integers.
std::optional<std::int64_t> fixed_point_attribute(const Node& node, std::string_view name);

}  // namespace opfit::ops
