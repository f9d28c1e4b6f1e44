// What a Comparison comes to: where accuracy goes, and whether enough is left.
#pragma once

#include <cstddef>
#include <vector>

#include "transform/compare/comparison.h"

namespace opfit {

// A drop counts only between these. Above the ceiling lies the harmless first rounding of an exact
// input, which would otherwise always be the largest; below the floor no signal is left to lose.
inline constexpr double kCeilingDb = 50;
inline constexpr double kFloorDb = 0;

// The layers whose SQNR drops most from input to output, the worst first. One that brings in NaN or
// an infinity leads. If none drops within the limits above, they are ranked without them.
std::vector<const ComparedTensor*> largest_drops(const Comparison& comparison, std::size_t most);

// These are null if there is no such tensor.
const ComparedTensor* first_difference(const Comparison& comparison);
const ComparedTensor* first_other_shape(const Comparison& comparison);
const ComparedTensor* worst_output(const Comparison& comparison);

// Outputs of either model that were set against nothing. A model that was cut short lacks none.
std::vector<std::string> lacking_outputs(const Comparison& comparison);
bool reference_gives_nan(const Comparison& comparison);
// Whether a target was given and runs no layer, so that the figures say nothing of its arithmetic.
bool misses_target(const Comparison& comparison);
// Whether no output is lacking, each has at least this SQNR, and any target has a layer.
bool reaches(const Comparison& comparison, double min_sqnr_db);

}  // namespace opfit
