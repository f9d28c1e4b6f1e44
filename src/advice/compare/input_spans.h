// Where random inputs should lie, for them to show how two models differ.
#pragma once

#include <vector>

#include "model/graph.h"

namespace opfit {

struct InputSpan {
  float lowest = 0;
  float highest = 1;
};

// One for each input of `reference`. It has both signs, but leaves out what the input's own number
// format in either model cannot hold, since real data does not go there. It always covers 0 to 1.
// Integers may be indices or sizes, so they get both signs only where a model looks at the sign.
std::vector<InputSpan> input_spans(const Graph& reference, const Graph& model);

}  // namespace opfit
