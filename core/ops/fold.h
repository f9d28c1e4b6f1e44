// Folds over runs of elements, written so that compilers vectorise them. The order of the
// operations is fixed, so floats round alike on every CPU.
#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace opfit::ops {

// `join` is associative and commutative but for rounding, and `identity` changes nothing under it.
template <class Total, class T, class Term, class Join>
Total folded(std::span<const T> row, Total identity, Term term, Join join) {
  constexpr std::size_t kLanes = 8;
  Total total = identity;
  std::size_t at = 0;
  if (row.size() >= 2 * kLanes) {
    std::array<Total, kLanes> lanes;
    lanes.fill(identity);
    for (; at + kLanes <= row.size(); at += kLanes) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < kLanes; ++i) lanes[i] = join(lanes[i], term(row[at + i]));
    }
    for (const Total lane : lanes) total = join(total, lane);
  }
  for (; at < row.size(); ++at) total = join(total, term(row[at]));
  return total;
}

}  // namespace opfit::ops
