#pragma once

#include <cstdint>
#include <vector>

#include "api/access.h"
#include "core/analysis/input_sizes.h"
#include "transform/compare/input_spans.h"

namespace opfit {

bool are_given(const v1::Inputs& options);

// Empty if the inputs are given. Throws if options for both kinds are set.
std::optional<std::uint32_t> seed_of(const v1::Inputs& options);

// Those that `options` gives, or else random ones.
std::vector<Tensor> inputs_for(const v1::Inputs& options, const std::vector<NamedType>& inputs,
                               const std::vector<InputSpan>& spans = {});

// One tensor for each input, from the tensors and files that `options` gives. Throws, naming the
// file and what the model expects, unless each fits.
std::vector<Tensor> read_inputs(const v1::Inputs& options, const std::vector<NamedType>& inputs);

// The same on every machine. Floats lie in their input's span, which is 0 to 1 without `spans`.
// 8-bit integers cover their range. Others are 0 or 1, or also -1 if their span has both signs.
std::vector<Tensor> random_inputs(const std::vector<NamedType>& inputs, const InputSizes& sizes,
                                  std::uint32_t seed, const std::vector<InputSpan>& spans = {});

}  // namespace opfit
