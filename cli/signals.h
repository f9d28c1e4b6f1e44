#pragma once

namespace opfit {

// Makes sure that no signal which a user can expect ends the program before it has cleaned up.
void set_up_signals();

}  // namespace opfit
