// The sentences that every format shares.
#pragma once

#include <string>
#include <string_view>

#include "advice/assessment.h"

namespace opfit {

std::string_view name_of(Severity severity);

// "UG1414", or "compiled models; observed".
std::string cited(const Citation& citation);
// What the rule asks, what the layer has, and the source.
std::string reason_message(const Assessment& assessment, const Reason& reason);
// The next step for one reason of one layer; may be empty.
std::string reason_hint(const Assessment& assessment, LayerId layer, const Reason& reason);

// "runs in 2 target and 1 fallback subgraphs".
std::string verdict_sentence(const Assessment& assessment);
// "30.4 GMAC", "1.5 MB".
std::string with_prefix(double amount, std::string_view unit);
// Never rounds to 0% or 100% what is not.
std::string percentage(double share);

}  // namespace opfit
