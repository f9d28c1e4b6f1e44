// Convolutions and matrix products, as both the plain and the tuned kernels see them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/ops/call.h"
#include "core/ops/tflite/operands.h"

namespace opfit::ops::lite {

struct Product {
  // A Conv, a ConvTranspose or a MatMul with the same sums.
  Node twin;
  Integers order;            // of the weights' axes, as the twin takes them
  std::int64_t output_axis;  // of the weights
  Shape shape;
  // Which inputs these are. The weights are input 1.
  std::size_t x = 0;
  std::size_t bias = 2;

  std::int64_t outputs() const { return shape.back(); }
};

// It reads no elements but those of a transposed convolution's first input. Throws if the node is
// malformed.
Product product_of(const Call& call);

// The input as the twin takes it, but with its channels last: in rows, transposed, or rounded for a
// dynamic-range product.
Tensor first_factor(const Node& node, const Product& product, const Tensor& x);

// How the sums of a product of integers become its result.
struct Scaling {
  enum class Method : std::uint8_t {
    kFixed,  // by Multiplier::times
    kWide,   // by Multiplier::times_wide
    kReal,   // in float64, with ties away from zero
  };

  std::int32_t x_zero_point = 0;
  std::int32_t weights_zero_point = 0;
  std::vector<double> factors;  // one for each output
  Method method = Method::kFixed;
  Format result;
};

// Throws unless the formats are those of such a product.
Scaling scaling_of(const Node& node, const Product& product, const Shape& weights);

}  // namespace opfit::ops::lite
