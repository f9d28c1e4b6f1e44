#pragma once

#include "transform/convert/to_tflite.h"

namespace opfit {

// What `targets validate` passes to the checks of a spec.
inline Graph as_tflite(const Graph& graph) { return conversion::to_tflite(graph).graph; }

}  // namespace opfit
