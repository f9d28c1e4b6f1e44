#pragma once

#include <string>
#include <vector>

#include "core/analysis/model.h"
#include "transform/compare/comparison.h"
#include "transform/compare/signals.h"

namespace opfit {

// One of the two models of a comparison, analysed for its inputs.
struct Subject : Model {
  // Throws unless `given` has the shapes that the model expects.
  Subject(const NamedGraph& model, const std::vector<Tensor>& given);

  TensorPlace place_of(ValueId value) const;

  std::string name;
  Signals signals;
};

// The reference's inputs in the order in which `model` takes them. Throws if one has no
// counterpart.
std::vector<Tensor> inputs_in_order(const NamedGraph& model, const NamedGraph& reference,
                                    const std::vector<Tensor>& inputs);
// Those in the model's types: another float, or its quantized form. Throws for any other change.
std::vector<Tensor> inputs_in_types(const Subject& model, std::vector<Tensor> inputs);

}  // namespace opfit
