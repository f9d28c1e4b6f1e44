// What a model may ask of opfit. docs/limits.md states the same figures.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/model/type.h"

namespace opfit {

inline constexpr std::size_t kMostNodes = 1'000'000;
inline constexpr std::int64_t kHighestRank = 64;

// These throw past the limit. Nodes count with those of all bodies; the model's own graph is 0
// deep.
void require_node_count(std::size_t nodes);
void require_body_depth(int depth);
// onnx's parser recurses at each bracket, however many there are.
void require_shallow_text(std::string_view text);

// Why no tensor can have these dimensions, as in "has 65 axes, ..."; empty if one can.
std::optional<std::string> excess_of(const Dims& dims);

}  // namespace opfit
