#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/base/embedded_file.h"

namespace opfit {

// A spec to refine, from a vendor's list of operators: names with blanks or commas between them,
// or a Markdown table with them in its first column. `origin` is the list's file. Throws if it
// names no operator.
std::string spec_from_operator_list(std::string_view list, const std::string& name,
                                    const std::string& origin);

// operator_aliases.yaml: what other frameworks call ONNX's operators.
std::span<const EmbeddedFile> operator_aliases();

}  // namespace opfit
