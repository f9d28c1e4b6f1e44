// The operands of a convolution or a dense layer, in formats that TFLite's kernels take.
#pragma once

#include <optional>
#include <vector>

#include "transform/convert/from_onnx/translator.h"

namespace opfit::conversion::from_onnx {

// y * gain + shift, with one of each for every channel.
struct Affine {
  explicit Affine(std::int64_t channels) : gains(channels, 1), shifts(channels) {}

  void then(const Affine& next);

  std::vector<double> gains;
  std::vector<double> shifts;
};

// What a layer does to `x`, if it only scales and shifts it by constants along `axis`.
std::optional<Affine> affine_of(Translator& from, const Layer& layer, ValueId x, const Shape& shape,
                                std::int64_t axis);
// Takes in all such layers that follow the one at hand.
void absorb_affine_layers(Translator& from, Affine& affine, std::int64_t axis);

struct Product {
  Held x;
  Held weights;
  Held bias;
  Format result;
};

// `weights` has its output channels on axis 0, and so has the result's.
Product product_of(LiteAssembly& out, const Held& x, const Held& weights, const Affine& affine,
                   const Format& wanted);
// Quantized weights stay so in the file, and are dequantized as it is loaded.
Held float_weights(LiteAssembly& out, const Held& weights);

}  // namespace opfit::conversion::from_onnx
