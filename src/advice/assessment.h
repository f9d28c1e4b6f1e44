// An Assessment is everything that a report says about one model on one target. It refers to the
// Layers and the Target, which must outlive it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "advice/causes.h"
#include "advice/node_verdicts.h"
#include "partition/placement.h"
#include "partition/price.h"

namespace opfit {

struct Assessment {
  std::string model;
  const Layers& layers;
  const Target& target;
  Verdicts verdicts;
  Placement placement;
  Price price;
  std::vector<NodeVerdict> nodes;
  std::vector<Cause> causes;
  std::vector<Finding> findings;  // the most severe first
  std::string size_flags;         // empty if the inputs' sizes are fixed

  std::span<const Reason> reasons(LayerId id) const { return reasons_for(id, verdicts, placement); }
  bool fails() const { return !findings.empty() && findings.front().severity == Severity::kError; }
  // Whether open input sizes alone keep layers off the target.
  bool is_undecided() const {
    return !causes.empty() && causes.front().kind == Cause::Kind::kOpenInputSizes;
  }
};

Assessment assess(std::string model, const Layers& layers, const Target& target);

}  // namespace opfit
