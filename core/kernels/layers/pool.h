// Pools on channels-last images. Every window holds at least one pixel, and no extent is 0.
#pragma once

#include "core/kernels/layers/chain.h"
#include "core/kernels/layers/images.h"
#include "core/kernels/pooling.h"

namespace opfit::kernels {

void pool_largest(const Machine& machine, const Images& x, std::byte* y);

// The chain's head is the real means, in floats. `scale` is that of bytes.
void pool_means(const Machine& machine, const Images& x, float scale, Divisor divisor,
                const Chain& chain, const ChainData& data);

}  // namespace opfit::kernels
