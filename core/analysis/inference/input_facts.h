// Questions about a node's inputs that hold for any index.
#pragma once

#include "core/model/schema.h"

namespace opfit {

inline bool has_input(const InputFacts& inputs, std::size_t index) {
  return index < inputs.size() && inputs.type(index) != nullptr;
}

inline Type type_at(const InputFacts& inputs, std::size_t index) {
  return has_input(inputs, index) ? *inputs.type(index) : Type{};
}

// Null if the rank is unknown.
inline const Dims* dims_of(const InputFacts& inputs, std::size_t index) {
  return has_input(inputs, index) && inputs.type(index)->dims ? &*inputs.type(index)->dims
                                                              : nullptr;
}

// The elements of a constant; empty for any other input.
inline std::optional<Shape> integers_at(const InputFacts& inputs, std::size_t index) {
  const std::optional<Tensor> value =
      has_input(inputs, index) ? inputs.constant(index) : std::nullopt;
  return value ? std::optional(value->to_integers()) : std::nullopt;
}

}  // namespace opfit
