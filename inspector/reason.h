// Refusals and findings are values; report/ does the wording.
#pragma once

#include <cstdint>
#include <optional>

#include "core/query/explain.h"
#include "targets/target.h"

namespace opfit {

struct Reason {
  enum class Kind : std::uint8_t {
    kViolated,
    kUnknown,  // not shown to hold
    kFollows,  // only because `cause` is off the target
  };

  const Rule* rule = nullptr;  // lives as long as the Target
  Kind kind = Kind::kViolated;
  query::Shortfall shortfall;
  LayerId cause = kAbsent;
  ValueId tensor = kAbsent;  // the one at fault, if the rule is about one
};

enum class Severity : std::uint8_t { kError, kWarning, kNote };

struct Finding {
  Severity severity;
  LayerId layer;  // kAbsent if it is about the whole model
  Reason reason;
  bool is_also_a_cause = false;
};

// Empty if the rule holds, or does not apply, in `scope`.
std::optional<Reason> check(const Rule& rule, const query::Scope& scope);

// For a rule that does not refuse. Empty if it is merely not shown to hold: that would be noise.
std::optional<Finding> as_finding(LayerId layer, Reason reason);

}  // namespace opfit
