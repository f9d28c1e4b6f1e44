// A Trouble is a finding, or a layer that the target refuses. Its Mark lets a later run know it
// again, though an export has renamed or renumbered the nodes.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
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
  // The other rules that keep the layer off the target, sorted. Empty for a finding that refuses
  // nothing, and in a baseline that lists only a layer's first rule.
  std::optional<std::vector<std::string>> also;

  bool is_refusal() const { return !is_finding || also; }
  bool has_rule(std::string_view id) const;
  auto operator<=>(const Mark&) const = default;
};

struct Trouble {
  LayerId layer;  // kAbsent if it is about the whole model
  const Reason* reason;
  std::optional<Severity> severity;  // empty for a refusal that is no finding
  Mark mark;
  // What a refused layer would have to mend. Empty if it only follows another.
  std::vector<const Reason*> own_reasons;
  bool is_about_a_region = false;  // so the order of the file's nodes decides its layer
};

// Findings first. A refusal that is also a finding comes once.
std::vector<Trouble> troubles_of(const Assessment& assessment);

// "/head/act", or failing that the node's name or number.
std::string place_of(const Node& node);

}  // namespace opfit
