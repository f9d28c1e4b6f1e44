#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "core/analysis/analysis.h"
#include "core/ops/quantized_form.h"

namespace opfit {

// real = (stored - zero_point) * scale
struct Quantization {
  DType type = DType::kUnknown;
  ValueId scale = kAbsent;       // a constant; absent only if `position` is given
  ValueId zero_point = kAbsent;  // a constant; absent means 0
  std::int64_t axis = 1;         // of a scale that has several elements; may be negative
  std::int64_t block_size = 0;
  std::optional<std::int64_t> position;  // AMD's binary point: overrides the scale with 2^-position
};

// Whether every element of its results is one of its data inputs'.
bool only_moves_data(const Node& node);

// The format that a sound node converts to or from. Empty for any other node, and where the scale
// or the zero point is only known at run time.
std::optional<Quantization> converted_format(const Analysis& analysis, NodeId id);

// The format of one operand of an operator such as QLinearConv; `integers` is that operand.
std::optional<Quantization> operand_format(const Analysis& analysis, const Node& node,
                                           const ops::OperandSlots& slots, ValueId integers);

// The format of every value that has one, carried both ways through operators that only move
// elements: in Conv, Transpose, QuantizeLinear, the Conv's result has the quantizer's format.
std::unordered_map<ValueId, Quantization> implied_formats(const Analysis& analysis);

}  // namespace opfit
