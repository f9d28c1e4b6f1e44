// A Trouble is a finding, or a layer that the target refuses. Its Mark lets a later run know it
// again, though an export has renamed or renumbered the nodes.
#pragma once

#include <compare>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "advice/assessment.h"

namespace opfit {

// All of it is printable text.
struct Mark {
  std::string rule;
  std::string op;
  std::string at;       // the node's module or name
  std::string shape;    // of its first result
  std::string between;  // the operators before and after it
  bool is_finding = false;

  auto operator<=>(const Mark&) const = default;
};

struct Trouble {
  LayerId layer;  // kAbsent if it is about the whole model
  const Reason* reason;
  std::optional<Severity> severity;  // empty for a refusal that is no finding
  Mark mark;
  bool is_refusal = false;
  bool is_about_a_region = false;  // so the order of the file's nodes decides its layer
};

// Findings first. A refusal that is also a finding comes once.
std::vector<Trouble> troubles_of(const Assessment& assessment);

// "/head/act", or failing that the node's name or number.
std::string place_of(const Node& node);

struct Recognition {
  std::vector<bool> is_known;  // for each trouble
  std::vector<Mark> gone;
};

// Pairs troubles with marks of the same operator, and for findings the same rule, that agree in at
// least one of place, shape and neighbours. The closest pair first, and each mark once. For a
// finding about a region, the rule is enough.
Recognition recognise(std::span<const Trouble> troubles, std::span<const Mark> marks);

}  // namespace opfit
