// Holds a layer to the types that a chip computes in, where the spec has no rule of its own for it.
#pragma once

#include <optional>

#include "core/analysis/layers.h"
#include "inspector/reason.h"

namespace opfit {

// Whether the layer is an activation between a quantized layer and that layer's only quantizer, so
// that the floats between them belong to the group.
bool closes_a_quantized_layer(const Layers& layers, LayerId id);

// These are about `scope.self`, and empty for a target that takes any type.
std::optional<Reason> unstated_integers(const Target& target, const query::Scope& scope);
// This one depends on the layer's fusion.
std::optional<Reason> unstated_floats(const Target& target, const query::Scope& scope);

// Whether a rule looks at number formats, so that its refusal needs no second one from here.
bool is_about_number_types(const Rule& rule);

}  // namespace opfit
