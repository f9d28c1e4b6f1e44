#include "partition/segments.h"

#include <algorithm>

#include "analysis/components.h"

namespace opfit {

Segments::Segments(const Layers& layers, const Plan& plan, DType assumed_type)
    : members_(connected_layers(
          layers, [&](LayerId id) { return plan.is_on_target(id); },
          [&](LayerId one, LayerId other) { return plan.piece_of(one) == plan.piece_of(other); })),
      layer_count_(static_cast<double>(layers.size())),
      subgraphs_(plan.pieces().size()),
      target_subgraphs_(plan.count(true)),
      footprint_(target_footprint(layers, plan, assumed_type)) {
  for (const std::vector<LayerId>& segment : members_) {
    largest_ = std::max(largest_, static_cast<double>(segment.size()));
    on_target_ += static_cast<double>(segment.size());
  }
}

query::List Segments::variables(std::size_t index) const {
  using query::number;
  query::List layers;
  layers.reserve(members_[index].size());
  for (const LayerId id : members_[index]) layers.push_back({query::LayerRef{id}});
  return {{std::move(layers)},
          number(static_cast<double>(members_[index].size()) / layer_count_),
          number(largest_ / layer_count_),
          number(on_target_ / layer_count_),
          number(subgraphs_),
          number(target_subgraphs_),
          number(footprint_.weight_bytes),
          number(footprint_.peak_bytes)};
}

}  // namespace opfit
