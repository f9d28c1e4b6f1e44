#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/base/tensor.h"
#include "core/model/graph.h"

namespace opfit {

// How large a tensor may be computed just to learn a shape or to check a rule.
inline constexpr std::int64_t kMostFoldedElements = std::int64_t{1} << 22;
// What all the constants that analysing one model asks for may cost, as an Allowance.
inline constexpr std::size_t kMostFoldedBytes = std::size_t{256} << 20U;

// The values of a graph that depend on no input. Constant does not mean evaluated: a value is read
// or computed when it is first asked for. Not safe to share between threads.
class Constants {
 public:
  explicit Constants(const Graph& graph);

  // `value` is computed by its producer from constants.
  void add(ValueId value, const Type& type);
  // `value` follows from static shapes, whatever its producer reads.
  void add(ValueId value, Tensor known);

  bool contains(ValueId value) const { return value != kAbsent && peak_[value] != kVaries; }

  // Empty if the value is not a constant tensor, if computing it is refused, or if it or a step
  // towards it has more than `most_elements`.
  std::optional<Tensor> find(ValueId value, std::int64_t most_elements) const;
  // The same, and empty too if its elements are no numbers.
  std::optional<std::vector<double>> numbers(ValueId value, std::int64_t most_elements) const;
  // A constant of any size. Throws, naming the node, if it cannot be computed.
  Tensor compute(ValueId value) const;
  // A node that compute() would need and ops/ does not implement, or kAbsent.
  NodeId unimplemented_step(ValueId value) const;

 private:
  static constexpr std::int64_t kVaries = -1;

  std::vector<NodeId> steps_to(ValueId value) const;

  const Graph* graph_;
  std::vector<std::int64_t> peak_;  // the most elements of any step towards each value
  std::unordered_map<ValueId, NodeId> unimplemented_;
  mutable std::unordered_map<ValueId, Tensor> kept_;
  mutable std::size_t kept_bytes_ = 0;
  mutable std::unordered_set<ValueId> refused_;
};

}  // namespace opfit
