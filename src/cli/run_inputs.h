#pragma once

#include <filesystem>
#include <vector>

#include "analysis/input_sizes.h"

namespace opfit {

// input_0.pb and so on, one for each input.
std::vector<Tensor> read_inputs(const std::filesystem::path& folder,
                                const std::vector<NamedType>& inputs);

// The same on every run: floats from 0 to 1, 8-bit integers over their range, and others 0 or 1.
std::vector<Tensor> random_inputs(const std::vector<NamedType>& inputs, const InputSizes& sizes);

}  // namespace opfit
