#include "partition/segments.h"

#include <algorithm>

#include "analysis/components.h"

namespace opfit {
namespace {

bool asks_for_the_peak(const query::Expression& expression) {
  if (expression == nullptr) return false;
  if (expression->form == query::Term::Form::kVariable)
    return segment_variables()[expression->variable].name == "peak_bytes";
  return std::ranges::any_of(expression->operands, asks_for_the_peak);
}

}  // namespace

Segments::Segments(const Layers& layers, const Plan& plan, const Footprint& footprint)
    : members_(connected_layers(
          layers, [&](LayerId id) { return plan.is_on_target(id); },
          [&](LayerId one, LayerId other) { return plan.piece_of(one) == plan.piece_of(other); })),
      layer_count_(static_cast<double>(layers.size())),
      subgraphs_(plan.pieces().size()),
      target_subgraphs_(plan.count(true)),
      footprint_(footprint) {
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

LayerId Segments::place_of(const Rule& rule, std::size_t index) const {
  const bool is_about_the_peak = asks_for_the_peak(rule.when) || asks_for_the_peak(rule.check);
  return is_about_the_peak && footprint_.peak_layer != kAbsent ? footprint_.peak_layer
                                                               : members_[index].front();
}

}  // namespace opfit
