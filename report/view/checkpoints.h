// How a new model agrees with the one that it was made from.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/view/view.h"
#include "transform/fix/verify.h"

namespace opfit {

// "48.2 dB", or "no error".
std::string error_left(double sqnr_db);

// "Against the `reference`, on `data`", and the worst of them.
void add_checkpoints(View& view, std::string_view reference, std::string_view data,
                     bool has_dropped_signs, const std::vector<rewrites::Checkpoint>& checkpoints);

}  // namespace opfit
