// TFLite's variables and tables, in a model that is cut into pieces.
//
// A handle means nothing outside its file, so each piece makes those that it needs, by name.
#pragma once

#include <string>
#include <vector>

#include "core/model/write.h"
#include "partition/plan.h"

namespace opfit {

class PieceState {
 public:
  PieceState(const Layers& layers, const Plan& plan);

  // Throws if a handle that has no name, or a variable tensor, would have to cross.
  std::vector<Boundary> without_handles(std::vector<Boundary> boundaries) const;
  // Adds the nodes that make the piece's handles, and that give variables their first values.
  void complete(std::size_t piece, Excerpt& excerpt) const;
  // The names of those that several pieces touch.
  const std::vector<std::string>& shared_variables() const { return shared_; }

 private:
  const Layers& layers_;
  std::vector<std::vector<NodeId>> borrowed_;  // by piece
  std::vector<std::string> shared_;
};

}  // namespace opfit
