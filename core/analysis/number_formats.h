#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "core/analysis/analysis.h"
#include "core/ops/quantized_form.h"

namespace opfit {

// Enough for a scale for each channel.
inline constexpr std::int64_t kMostListedScales = 1 << 16;

// A NumberFormat whose numbers are constants of the graph, and are read only when asked for.
struct StatedFormat : Encoding {
  ValueId scale = kAbsent;       // absent only if there is a `position`
  ValueId zero_point = kAbsent;  // absent means 0

  // These are empty if opfit cannot compute the numbers, or there are more than `most`.
  std::optional<std::vector<double>> scales(const Analysis& analysis,
                                            std::int64_t most = kMostListedScales) const;
  std::optional<std::vector<double>> zero_points(const Analysis& analysis,
                                                 std::int64_t most = kMostListedScales) const;
  // As the file has it, however many numbers that is.
  std::optional<NumberFormat> read(const Analysis& analysis,
                                   std::int64_t most = kMostListedScales) const;
  // To compute with. Throws as ops::make_format does.
  NumberFormat for_shape(const Analysis& analysis, const Shape& shape) const;
};

// The format that a TFLite file states on the value.
std::optional<StatedFormat> stated_format(const Graph& graph, ValueId value);

// The format that a sound node converts to or from. Empty for any other node, and where the scale,
// the zero point or a setting is only known at run time.
std::optional<StatedFormat> converted_format(const Analysis& analysis, NodeId id);

// The format of one operand of an operator such as QLinearConv, or of its result.
std::optional<StatedFormat> operand_format(const Analysis& analysis, const Node& node,
                                           const ops::QuantizedForm& form,
                                           const ops::OperandSlots& slots);

// The format of every value that has one, carried both ways through operators that only move
// elements: in Conv, Transpose, QuantizeLinear, the Conv's result has the quantizer's format.
std::unordered_map<ValueId, StatedFormat> implied_formats(const Analysis& analysis);

}  // namespace opfit
