#pragma once

#include <cstdint>
#include <vector>

#include "transform/rewrites/draft.h"

namespace opfit::rewrites {

// y = gain * x + shift, with one of each for the whole tensor or for each step along `axis`.
struct Affine {
  std::vector<double> gain{1};
  std::vector<double> shift{0};
  std::int64_t axis = 1;
};

// Ways to compute one, the most preferred first.
enum class AffineForm : std::uint8_t {
  kInProducer,
  kOneOperator,
  kBatchNorm,
  kMulAndAdd,
  kDepthwiseConv,
  kDenseConv
};
inline constexpr std::size_t kAffineForms = 6;

// Rejects the draft if that form cannot express it.
Name write_affine(Draft& draft, ValueId x, const Affine& affine, AffineForm form);

// Ways to build a PRelu from Relu, the smallest first. None takes one large number from another,
// which would lose a small slope.
enum class SlopeForm : std::uint8_t {
  kBlend,          // slope * x + Relu((1 - slope) * x)
  kHalves,         // Relu(x) - slope * Relu(-x)
  kCarriedHalves,  // the same, with a layer for Relu(x) to fuse with
};
inline constexpr std::size_t kSlopeForms = 3;

// Rejects the draft if that form cannot express it.
Name sloped_from_relu(Draft& draft, ValueId x, const Shape& shape,
                      const std::vector<double>& slopes, SlopeForm form);

}  // namespace opfit::rewrites
