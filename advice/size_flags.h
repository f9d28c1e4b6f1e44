#pragma once

#include <string>
#include <string_view>

#include "core/analysis/analysis.h"

namespace opfit {

// A flag with its value, as a POSIX shell and then opfit read it back.
std::string flag_text(std::string_view flag, std::string_view value);

// The flags that would fix every open dimension of the inputs, such as "--dim batch=1" or
// "--shape x=1x3xNxN". A first dimension is offered as 1, and any other as N. Empty if none is
// open.
std::string size_flags(const Analysis& analysis);

// Whether those flags hold an N.
bool leaves_blanks(const Analysis& analysis);

// The sizes that the analysis has beyond the file's own.
InputSizes given_sizes(const Analysis& analysis);
std::string flags_for(const InputSizes& sizes);

}  // namespace opfit
