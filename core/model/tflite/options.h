#pragma once

#include <string_view>

#include "core/model/graph.h"

namespace opfit::tflite {

// `given` in the schema's order, with its default for each number and enum that is left out. Throws
// a refusal if the builtin operator has no such option, or one of another kind.
Attributes completed_options(std::string_view op, const Attributes& given);

// Whether that option is one subgraph or a list of them. A list's are "NAME.0", "NAME.1" and so on.
inline bool names_subgraphs(std::string_view option) {
  return option.ends_with("subgraph_index") || option.ends_with("subgraph_indices") ||
         option == "subgraph" || option == "called_computations";
}

}  // namespace opfit::tflite
