#pragma once

#include <span>

#include "core/analysis/analysis.h"

namespace opfit {

// Some values of an analysed graph, as the inputs that an operator's rules ask about.
class KnownInputs final : public InputFacts {
 public:
  KnownInputs(const Analysis& analysis, std::span<const ValueId> inputs)
      : analysis_(analysis), inputs_(inputs) {}

  std::size_t size() const override { return inputs_.size(); }
  const Type* type(std::size_t index) const override {
    return inputs_[index] == kAbsent ? nullptr : &analysis_.type(inputs_[index]);
  }
  std::optional<Tensor> constant(std::size_t index) const override {
    std::optional<Tensor> value = analysis_.constants().find(inputs_[index], kMostFoldedElements);
    return value && is_computable(value->type()) ? value : std::nullopt;
  }

 private:
  const Analysis& analysis_;
  std::span<const ValueId> inputs_;
};

}  // namespace opfit
