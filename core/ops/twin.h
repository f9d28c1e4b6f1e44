// A TFLite operator in the words of the ONNX operator that it stands in for.
#pragma once

#include "core/ops/signature.h"

namespace opfit::ops {

// The opset at which a twin is read, but for settings that became inputs.
inline constexpr int kTwinOpset = 21;

// `call` is a TFLite node whose traits stand in for another's. The result has that operator's name,
// and its inputs in that operator's order. Each setting that is known is an attribute, even where
// ONNX now has an input for it: kernel_shape, pads, axes, starts, ends, steps, perm, min, max and
// so on. Axes are those of the file's tensors, and weights keep their layout.
Node twin_of(const Signature& call);

}  // namespace opfit::ops
