// The parts of the JSON report that are about time.
#pragma once

#include <optional>

#include "advice/assessment.h"
#include "partition/json.h"

namespace opfit {

// To six digits, so that the last bits of a sum do not differ between machines. Null if empty.
Json milliseconds(std::optional<double> ms);

// Each is null where it does not apply.
Json estimate_json(const Assessment& assessment);
Json search_json(const Assessment& assessment);
Json node_time_json(const Assessment& assessment, std::size_t index);

}  // namespace opfit
