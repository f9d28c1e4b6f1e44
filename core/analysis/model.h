// A Model is a Graph with its Analysis and its Layers. It owns all three, and they refer to each
// other, so it stays where it was made: share it by a pointer.
#pragma once

#include <utility>

#include "core/analysis/layers.h"

namespace opfit {

struct Model {
  // Throws as analyse() does.
  explicit Model(Graph loaded, const InputSizes& sizes = {}, Purpose purpose = Purpose::kJudging)
      : graph(std::move(loaded)), analysis(analyse(graph, sizes, purpose)), layers(analysis) {}
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  const Graph graph;
  const Analysis analysis;
  const Layers layers;
};

}  // namespace opfit
