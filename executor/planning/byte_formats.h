// The 8-bit formats that kernels can take. Each function here gives nothing unless the conversion
// is between all of 8 bits and float32, to the nearest, with constant scales that are ordinary
// positive numbers.
#pragma once

#include <optional>

#include "core/analysis/layers.h"
#include "core/kernels/layers/filters.h"
#include "core/ops/number_format.h"

namespace opfit::executor {

// Of an operand that its layer converts: for the whole tensor, or along an axis of a known shape.
std::optional<NumberFormat> byte_format(const Analysis& analysis, const Operand& operand);
std::optional<kernels::ByteFormat> per_tensor_format(const Analysis& analysis,
                                                     const Operand& operand);
// Of a quantizer, a dequantizer or a round trip.
std::optional<kernels::ByteFormat> per_tensor_format(const Analysis& analysis, NodeId conversion);

// That rounds in a way that the layer's formats do not show.
bool has_a_round_trip(const Analysis& analysis, const Layer& layer);

DType type_of(const kernels::ByteFormat& format);
// Empty for a type that the kernels do not take.
std::optional<kernels::Element> element_of(DType type);

}  // namespace opfit::executor
