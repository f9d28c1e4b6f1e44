#pragma once

#include <cstddef>
#include <vector>

namespace opfit {

// A directed graph with weights. Vertices are numbered from 0.
struct FlowNetwork {
  static constexpr std::size_t kSource = 0;
  static constexpr std::size_t kSink = 1;

  struct Edge {
    std::size_t from;
    std::size_t to;
    double weight;  // an infinite one is never cut, and must not leave the source
  };

  std::size_t vertices = 2;
  std::vector<Edge> edges;
};

// Which vertices are on the source's side of the lightest cut; of several, the one with the most
// there.
std::vector<bool> minimum_cut(const FlowNetwork& network);

}  // namespace opfit
