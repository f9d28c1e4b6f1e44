// The 8-bit formats that kernels can take. Each function here gives nothing unless the conversion
// is between 8 bits and float32, with constant scales that are ordinary positive numbers.
#pragma once

#include <optional>

#include "core/analysis/layers.h"
#include "core/kernels/layers/filters.h"
#include "core/ops/number_format.h"

namespace opfit::executor {

// Of an operand that its layer converts: for the whole tensor, or along an axis of a known shape.
std::optional<ops::Format> byte_format(const Analysis& analysis, const Operand& operand);
std::optional<kernels::ByteFormat> per_tensor_format(const Analysis& analysis,
                                                     const Operand& operand);
// Of a quantizer, a dequantizer or a round trip.
std::optional<kernels::ByteFormat> per_tensor_format(const Analysis& analysis, NodeId conversion);

// Whether a node of the layer rounds in a way that the layer's formats do not show.
bool rounds_otherwise(const Analysis& analysis, const Layer& layer);

DType type_of(const kernels::ByteFormat& format);
// Empty for a type that the kernels do not take.
std::optional<kernels::Element> element_of(DType type);

}  // namespace opfit::executor
