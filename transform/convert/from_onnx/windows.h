// A window of ONNX's, in the terms of TFLite's operators.
#pragma once

#include "core/ops/window.h"
#include "transform/convert/from_onnx/translator.h"

namespace opfit::conversion::from_onnx {

// One over a single axis gets a height of 1, as do its map and its weights.
struct LiteWindow : ops::Window {
  // Of the layer at hand. `weights` has ONNX's shape, and is absent for a pool.
  LiteWindow(const Translator& from, const Held& x, const Held& weights = {});

  std::size_t axes() const { return kernel.size(); }
  std::int64_t reach(std::size_t axis) const { return ((kernel[axis] - 1) * dilations[axis]) + 1; }
  // The padding at the end that some window covers.
  std::int64_t overhang(std::size_t axis) const;
  bool is_valid() const;
  bool is_same() const;

  // Between ONNX's shape of a map and TFLite's.
  Held entering(LiteAssembly& out, const Held& x) const;
  Held leaving(LiteAssembly& out, const Held& y) const;
  // With the padding written out, so that the operator needs none. `x` has entered.
  Held padded(LiteAssembly& out, const Held& x, double value) const;
  Shape result_shape(const Held& x, std::int64_t channels) const;
  // Padding and strides.
  Attributes options(bool is_same) const;

  Shape input;
  bool is_a_row = false;
};

}  // namespace opfit::conversion::from_onnx
