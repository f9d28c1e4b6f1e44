// Which verdicts rest on a rule that no source confirms.
#pragma once

#include <string_view>
#include <vector>

#include "advice/assessment.h"

namespace opfit {

// Of a layer on the target: whether only an assumed entry or fusion puts it there.
bool is_assumed_to_run(const Assessment& assessment, LayerId id);

// For each layer, the id of the assumed rule that decides its verdict; empty if none does.
std::vector<std::string_view> assumed_rules(const Assessment& assessment);

}  // namespace opfit
