// Convolutions and matrix products on channels-last images, with a Chain run on their sums.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/layers/chain.h"
#include "kernels/layers/filters.h"
#include "kernels/layers/images.h"

namespace opfit::kernels {

// No extent is 0, and the filters were packed for the machine's set.
struct ConvolutionJob {
  Images x;
  const PackedFilters& filters;
  std::span<const std::int32_t> bias;  // of integer sums: one for each output, or none
  const Chain& chain;
  ChainData data;
  std::int64_t first_row = 0;  // of the chain's matrices
};

// The chain's head is the sums of products of x and the filters, each less its zero point, plus the
// bias.
void convolve(const Machine& machine, ConvolutionJob job);

}  // namespace opfit::kernels
