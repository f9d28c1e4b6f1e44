#pragma once

#include <vector>

#include "core/model/write.h"
#include "partition/plan.h"

namespace opfit {

// Turns pieces into models that stand alone: each gets its own copy of the constants that it needs.
class Excerpter {
 public:
  explicit Excerpter(const Layers& layers);

  Excerpt excerpt(const Piece& piece, const Boundary& boundary) const;

 private:
  void add_constants(std::vector<ValueId> pending, Excerpt& excerpt) const;
  bool add_computed(const Node& node, ValueId wanted, Excerpt& excerpt) const;

  const Layers& layers_;
  std::vector<bool> keeps_its_form_;  // by node
};

}  // namespace opfit
