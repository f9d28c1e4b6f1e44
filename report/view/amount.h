// Figures that may be known only in part. Every format words them here, so that none can show a
// bound as a value, or an unknown as nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "advice/assessment.h"

namespace opfit {

struct Amount {
  enum class Unit : std::uint8_t { kBytes, kMacs, kMilliseconds, kShare };
  enum class Kind : std::uint8_t { kWhole, kAtLeast, kAtMost, kUnknown };

  // A sum that leaves out `missing_terms`.
  static Amount sum(Unit unit, double known, std::size_t missing_terms) {
    return {unit, known, missing_terms > 0 ? Kind::kAtLeast : Kind::kWhole};
  }
  // Adds a term to a sum.
  void add(std::optional<double> term) {
    value += term.value_or(0);
    if (!term) kind = Kind::kAtLeast;
  }

  Unit unit = Unit::kBytes;
  double value = 0;
  Kind kind = Kind::kWhole;
};

enum class Phrasing : std::uint8_t {
  kCell,   // "3.00 ms", "≥ 3.00 ms"
  kWords,  // "3.00 ms", "at least 3.00 ms"
  kRough,  // "about 3.00 ms", "at least 3.00 ms"
};

// A bound that rules out nothing, such as at least 0, reads "unknown".
std::string worded(const Amount& amount, Phrasing phrasing = Phrasing::kCell);
// The same for a figure that is already written out.
std::string qualified(std::string_view figure, Amount::Kind kind,
                      Phrasing phrasing = Phrasing::kRough);

// Empty for a model without convolutions and matrix products.
std::optional<Amount> share_on_target(const Price& price);
Amount time_of_a_run(const Assessment& assessment);
// `ms`, of another placement that leaves out the same layers as the assessment's.
Amount time_of_a_run(const Assessment& assessment, double ms);

// The layers whose compute is not counted: "2 layers of unknown size and 1 unknown operator".
std::string uncounted_layers(const Assessment& assessment);

}  // namespace opfit
