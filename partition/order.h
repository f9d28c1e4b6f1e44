#pragma once

#include "core/analysis/layers.h"

namespace opfit {

// Visits the layers that must run before `id`: those that it reads, and the one whose state it
// shares. One may be visited twice.
template <class Visit>
void for_each_predecessor(const Layers& layers, LayerId id, const Visit& visit) {
  for (const ValueId read : layers[id].reads) {
    if (layers.producer(read) != kAbsent) visit(layers.producer(read));
  }
  if (layers[id].after != kAbsent) visit(layers[id].after);
}

}  // namespace opfit
