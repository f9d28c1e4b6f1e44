// What TFLite's recurrent operators share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "core/ops/tflite/entries.h"

namespace opfit::ops::lite {

// The rows of a matrix times a node's weights, in floats or as a dynamic-range product. A vector of
// weights is a diagonal.
class FloatWeights {
 public:
  FloatWeights(const Call& call, std::size_t index);

  // `sum` plus the product, if there are weights. An empty `sum` is 0.
  Tensor added_to(const Tensor& sum, const Tensor& x) const;

 private:
  Tensor weights_;
  bool rounds_ = false;
  bool is_asymmetric_;
};

// The int32 sums of products of the steps of 8-bit rows and the int8 weights at input `index`.
Tensor byte_products(const Call& call, const Tensor& steps, std::size_t index);
// Here a fused TANH or SIGN_BIT is applied too.
Tensor recurrent_activation(const Node& node, const Tensor& x);

// One direction of a recurrent operator. Its inputs are matrices for a single step, or else have
// the steps on axis 0 or 1.
struct Direction {
  std::size_t x = 0;
  std::size_t extra = kAbsent;  // a second input, with weights of its own
  bool runs_backward = false;
};

// The second direction takes the input at `extra` in place of the first, unless that has weights.
Direction direction_of(const Call& call, bool is_second, std::size_t extra, bool has_extra_weights);
std::int64_t batch_of(const Call& call);
// For results of these widths, one for each direction.
Shapes sequence_shapes(const Call& call, const Integers& widths);

// `step` takes the matrices of both inputs, of which the second may be nothing.
using SequenceStep = std::function<Tensor(const Tensor&, const Tensor&)>;
Tensor run_steps(const Call& call, const Direction& direction, const SequenceStep& step);

// As results_and_states gives them. `results` has one tensor for each direction, and `states` one
// for each input.
Outputs with_states(const Call& call, Outputs results, const Outputs& states);

// Each step multiplies by all the matrices among the weights.
Count recurrent_macs(const Signature& call, const Type& result);

}  // namespace opfit::ops::lite
