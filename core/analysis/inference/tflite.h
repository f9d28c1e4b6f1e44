// The types of a TFLite node's results: what its operator's rule gives, and else the file's word.
#pragma once

#include "core/analysis/inference/control_flow.h"
#include "core/ops/signature.h"

namespace opfit {

// `call` is one of the graph's nodes. `is_resized` says that the graph's inputs have other sizes
// than the file gives them.
Inference infer_tflite(const Graph& graph, const ops::Signature& call, bool is_resized,
                       const BodyInference& infer, ReshapingBodies& reshaping);

}  // namespace opfit
