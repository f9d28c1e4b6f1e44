#pragma once

#include "core/analysis/model.h"
#include "support/models.h"

namespace opfit {

// A model, asked about by the names of its tensors.
struct Analysed : Model {
  explicit Analysed(std::string_view text, const InputSizes& sizes = {}, int opset = 17)
      : Model(parse_model(model_text(text, opset)), sizes) {}
  using Model::Model;

  std::string type(std::string_view name) const {
    REQUIRE(graph.find_value(name) != kAbsent);
    return to_string(analysis.type(graph.find_value(name)));
  }
  Role role(std::string_view name) const { return analysis.role(maker_of(graph, name)); }
  const Fault* fault(std::string_view name) const { return analysis.fault(maker_of(graph, name)); }

  LayerId layer(std::string_view name) const {
    const NodeId node = maker_of(graph, name);
    const auto found = std::ranges::find_if(
        layers, [&](const Layer& one) { return std::ranges::count(one.nodes, node) > 0; });
    REQUIRE(found != layers.end());
    return found - layers.begin();
  }
};

}  // namespace opfit
