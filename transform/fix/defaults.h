// An input with a default is an initializer that the file also lists as an input, which a caller
// may override. An Analysis takes it for a constant, and a rewrite must not.
#pragma once

#include <string>
#include <vector>

#include "transform/fix/recipe.h"

namespace opfit::rewrites {

// The defaults that are there to be overridden. Where an exporter has listed a model's weights,
// there are none: such a model could not be rewritten at all otherwise.
std::vector<ValueId> meant_defaults(const Layers& layers);

// Hides those defaults while a model is rewritten, so that their inputs are computed at run time.
class Defaults {
 public:
  explicit Defaults(TrialPtr model);

  const std::vector<ValueId>& meant() const { return meant_; }
  const TrialPtr& model() const { return model_; }
  // The model without them.
  const TrialPtr& hidden() const { return hidden_; }

  // A version of hidden(), with them. Listed weights that it has built in are no longer inputs.
  TrialPtr restored(const TrialPtr& version) const;
  // Whether an outcome that is better than hidden() stays so with them.
  bool gains(const Outcome& outcome) const;

 private:
  TrialPtr model_;
  std::vector<ValueId> meant_;
  TrialPtr hidden_;
};

// The inputs with a default that `before` has, and `after` has not.
std::vector<std::string> lost_defaults(const Graph& before, const Graph& after);

}  // namespace opfit::rewrites
