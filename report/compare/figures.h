// The words and figures that the text and the page of a comparison share.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "transform/compare/comparison.h"

namespace opfit {

struct ComparisonReport {
  const Comparison& comparison;
  std::optional<std::uint32_t> seed;  // empty if the inputs came from files
  std::optional<double> min_sqnr_db;
  bool avoids_negatives = false;  // in inputs for which they made the reference fail or give NaN
};

inline constexpr std::size_t kShownDrops = 5;

// "int8.onnx against float.onnx".
std::string title_of(const Comparison& comparison);
// "the worst output has an SQNR of 23.1 dB".
std::string verdict_of(const Comparison& comparison);
// "23.1 dB", "exact" or "-inf dB".
std::string decibels(double sqnr_db);

inline constexpr std::array<std::string_view, 4> kFigureTitles{"SQNR", "cosine", "largest error",
                                                               "largest value"};
std::array<std::string, kFigureTitles.size()> figures_of(const ComparedTensor& row);
// What the figures leave unsaid: other shapes, NaN, another name in the reference. May be empty.
std::string note_on(const ComparedTensor& row);

struct Statement {
  std::string_view label;
  std::string text;
};

// Where the two part, whether the gate holds, and what is unmatched.
std::vector<Statement> statements_of(const ComparisonReport& report);
// What the figures rest on: the arithmetic and the inputs.
std::string remarks_of(const ComparisonReport& report);

}  // namespace opfit
