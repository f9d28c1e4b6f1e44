// Which tensors of two models stand for the same thing.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "transform/compare/signals.h"

namespace opfit {

enum class MatchedBy : std::uint8_t { kName, kStructure };

struct Partner {
  SignalId signal = kAbsent;
  MatchedBy by = MatchedBy::kName;
  bool is_folded = false;  // there is none, since the other model computes this within a later one
};

// For each signal of a model, its partner in the other one. No signal has two.
struct Matching {
  std::vector<Partner> of_reference;
  std::vector<Partner> of_other;
};

// For each of `others`, the index of its counterpart among `references`, or kAbsent. These are the
// inputs or the outputs of two graphs. They pair by name; if as many are then left on each side,
// those pair in order.
std::vector<std::size_t> pair_ends(const Graph& reference, std::span<const ValueId> references,
                                   const Graph& other, std::span<const ValueId> others);

// The order of axes that gives a feature map of `other` the reference's layout. Empty if they have
// one.
Shape layout_change(const Graph& reference, const Graph& other, std::int64_t rank);

// By name first, then by operators, edges and weights.
Matching match(const Signals& reference, const Signals& other);

}  // namespace opfit
