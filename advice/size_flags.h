#pragma once

#include <string>

#include "core/analysis/analysis.h"

namespace opfit {

// The flags that would fix every open dimension of the inputs, such as "--dim batch=1" or
// "--shape x=1x3xNxN". A first dimension is offered as 1, and any other as N. Empty if none is
// open.
std::string size_flags(const Analysis& analysis);

// Whether those flags hold an N.
bool leaves_blanks(const Analysis& analysis);

}  // namespace opfit
