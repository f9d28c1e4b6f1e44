#pragma once

#include <cstdint>
#include <vector>

#include "cli/commands.h"
#include "core/analysis/input_sizes.h"
#include "transform/compare/input_spans.h"

namespace opfit {

bool come_from_files(const InputOptions& options);

// Empty if the inputs come from files. Throws if flags for both kinds are given.
std::optional<std::uint32_t> seed_of(const InputOptions& options);

// From the files that `options` names, or else random.
std::vector<Tensor> inputs_for(const InputOptions& options, const std::vector<NamedType>& inputs,
                               const std::vector<InputSpan>& spans = {});

// One tensor for each input, from the files that --input and --inputs name. Throws, naming the file
// and what the model expects, unless each fits.
std::vector<Tensor> read_inputs(const InputOptions& options, const std::vector<NamedType>& inputs);

// The same on every machine. Floats lie in their input's span, which is 0 to 1 without `spans`.
// 8-bit integers cover their range. Others are 0 or 1, or also -1 if their span has both signs.
std::vector<Tensor> random_inputs(const std::vector<NamedType>& inputs, const InputSizes& sizes,
                                  std::uint32_t seed, const std::vector<InputSpan>& spans = {});

}  // namespace opfit
