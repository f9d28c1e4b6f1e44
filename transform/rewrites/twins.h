// Rewrites are written for ONNX. A refused TFLite operator is converted by itself, that twin is
// rewritten, and the result is converted back in its place. No other operator is touched.
#pragma once

#include <vector>

#include "transform/rewrites/rewrite.h"

namespace opfit::rewrites {

// `subject` is a TFLite model.
std::vector<Site> sites_through_twins(const Rewrite& rewrite, const Subject& subject);

}  // namespace opfit::rewrites
