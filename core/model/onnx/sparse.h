#pragma once

#include "core/model/onnx/source.h"

namespace opfit {

// Writes out the sparse initializers and Constants of the model, its bodies and its functions, as
// runtimes do. Throws if one is malformed, or they come to more than the limit.
void make_dense(Source& source);

}  // namespace opfit
