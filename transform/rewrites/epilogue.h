// An epilogue is the nodes behind a tensor that work on each element alone, so that they can as
// well be applied to its parts.
#pragma once

#include <vector>

#include "transform/rewrites/draft.h"

namespace opfit::rewrites {

// Whether the node does what its layer's operator does and no more, as a fused one would.
bool is_just_its_operator(const Subject& subject, LayerId id);

struct Epilogue {
  ValueId input;
  std::vector<const Node*> nodes;  // up to the first activation; the last is no conversion

  ValueId result() const { return nodes.empty() ? input : nodes.back()->output(0); }
};

Epilogue epilogue_of(const Subject& subject, ValueId value);

// The layer `first`, and those of the epilogue.
std::vector<LayerId> layers_of(const Subject& subject, LayerId first, const Epilogue& epilogue);

// Applies it to `part`, which is `range` of its input along `axis`. The result has the format of
// the epilogue's.
Name apply_to_part(Draft& draft, const Epilogue& epilogue, Name part, std::int64_t axis,
                   Range range);

}  // namespace opfit::rewrites
