#pragma once

#include <span>

#include "core/analysis/layers.h"
#include "core/query/facts.h"

namespace opfit {

template <class Subject>
void ask_all(std::span<const query::Fact<Subject>> facts, const query::Scope& scope,
             Subject subject) {
  for (const query::Fact<Subject>& fact : facts) {
    if (fact.stage == query::Stage::kModel) fact.read(scope, subject);
  }
}

// Asks all that a rule could of each layer.
inline void ask_about_layers(const Layers& layers) {
  query::Scope scope{.layers = &layers};
  for (scope.self = 0; scope.self < layers.size(); ++scope.self) {
    ask_all(query::layer_facts(), scope, scope.self);
    for (const bool is_output : {false, true}) {
      const auto& operands = is_output ? layers[scope.self].outputs : layers[scope.self].inputs;
      for (std::size_t index = 0; index < operands.size(); ++index) {
        if (operands[index].value == kAbsent) continue;
        ask_all(query::operand_facts(), scope, query::OperandRef{scope.self, index, is_output});
      }
    }
  }
}

}  // namespace opfit
