#pragma once

#include <optional>

#include "core/analysis/layers.h"

namespace opfit {

// How wide a device holds the numbers of a model.
struct Widths {
  DType floats = DType::kUnknown;  // what they count as, if not as they are
  // Whether its tools take the model's quantizers for the formats of its tensors, as those of a
  // chip without floats do. Otherwise a tensor has its own type.
  bool follows_quantizers = false;
};

// These are empty if the size is not known.
std::optional<double> activation_bytes(const Layers& layers, ValueId value, const Widths& widths);
// `stored` is the input itself, or what it is unpacked from.
std::optional<double> constant_bytes(const Layers& layers, const Operand& stored,
                                     ops::OperandRole role, const Widths& widths);

// Whether the layer's first result is the very bytes of its first input.
bool is_a_view(const Layers& layers, LayerId id, const Widths& widths);

}  // namespace opfit
