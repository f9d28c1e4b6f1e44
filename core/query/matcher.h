#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/query/pattern.h"

namespace opfit::query {

struct Match {
  std::vector<LayerId> members;  // in dependency order
  List variables;                // as Pattern::variables; absent for a step that was skipped
};

struct MatchOptions {
  std::function<bool(LayerId)> is_available;
  // Whether a match may stand. Of the ways to match, the first that does is taken; optional steps
  // are tried before they are skipped.
  std::function<bool(const Match&)> accepts;
  // Whether a constraint must be shown to hold. Otherwise one that only a run can decide matches.
  bool needs_proof = false;
};

// A match that ends in the layer `last`. The scope's `self` is left at any layer.
std::optional<Match> match_at(const Pattern& pattern, LayerId last, Scope& scope,
                              const MatchOptions& options);

// Whether only the last member's results are read outside the match.
bool is_self_contained(const Match& match, const Layers& layers);

}  // namespace opfit::query
