// Where random inputs should lie, for them to show how two models differ.
#pragma once

#include <functional>
#include <vector>

#include "core/model/graph.h"

namespace opfit {

struct InputSpan {
  float lowest = 0;
  float highest = 1;

  bool operator==(const InputSpan&) const = default;
};

// One for each input of `reference`. It has both signs, but leaves out what the input's own number
// format in either model cannot hold, since real data does not go there. It covers 0 to 1,
// unless it is the factors of a Resize, which would then leave nothing.
// Integers may be indices or sizes, so they get both signs only where a model looks at the sign.
std::vector<InputSpan> input_spans(const Graph& reference, const Graph& model);

using InputDraw = std::function<std::vector<Tensor>(const std::vector<InputSpan>&)>;

// `spans`, with 0 to 1 for just those inputs that otherwise make `graph` fail or give NaN, as one
// does whose root is taken. Unchanged if that does not help.
std::vector<InputSpan> defined_spans(const Graph& graph, const std::vector<InputSpan>& spans,
                                     const InputDraw& draw, int threads);

}  // namespace opfit
