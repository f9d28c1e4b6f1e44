// A Plan splits a graph into pieces that each run on one device.
//
// Invariant: every layer is in exactly one piece, and piece i reads only graph inputs, constants
// and results of pieces 0..i. Running the pieces in order therefore never waits on a later one.
// Neighbouring pieces are on different devices, and no such split has fewer target pieces.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/analysis/layers.h"
#include "core/query/scope.h"

namespace opfit {

struct Piece {
  bool on_target = false;
  std::vector<LayerId> layers;  // in dependency order; none if the model is all constants
};

struct Boundary {
  std::vector<ValueId> inputs;
  std::vector<ValueId> outputs;
};

class Plan {
 public:
  // The members of a fusion must be on one device; they end up in one piece.
  Plan(const Layers& layers, const std::vector<bool>& on_target, const query::Fusions& fusions);

  std::span<const Piece> pieces() const { return pieces_; }
  std::size_t piece_of(LayerId id) const { return indices_[id]; }
  bool is_on_target(LayerId id) const { return pieces_[indices_[id]].on_target; }
  std::size_t count(bool on_target) const;

 private:
  std::vector<Piece> pieces_;
  std::vector<std::size_t> indices_;
};

// What each piece takes and gives. Each constant output of the model is given by one piece.
std::vector<Boundary> boundaries(const Layers& layers, const Plan& plan);

}  // namespace opfit
