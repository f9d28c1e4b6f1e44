#pragma once

#include <vector>

#include "analysis/query/datum.h"
#include "partition/memory.h"
#include "partition/plan.h"

namespace opfit {

// What partition rules are about: the connected parts of a plan's target pieces.
class Segments {
 public:
  Segments(const Layers& layers, const Plan& plan, const Footprint& footprint);

  std::size_t size() const { return members_.size(); }
  const std::vector<LayerId>& operator[](std::size_t index) const { return members_[index]; }
  // The values of segment_variables() for one segment.
  query::List variables(std::size_t index) const;
  // Where a finding of `rule` about one segment belongs: at the peak, if it asks about that.
  LayerId place_of(const Rule& rule, std::size_t index) const;

 private:
  std::vector<std::vector<LayerId>> members_;
  double layer_count_;
  double largest_ = 0;
  double on_target_ = 0;
  std::size_t subgraphs_;
  std::size_t target_subgraphs_;
  Footprint footprint_;
};

}  // namespace opfit
