#pragma once

#include <ostream>
#include <span>
#include <string>

#include "advice/assessment.h"

namespace opfit {

// The cells of such tables. One that does not apply is "-".

std::string subgraph_counts(const Price& price);
std::string compute_share(const Price& price);
std::string crossing_size(const Price& price);
std::string estimated_time(const Assessment& assessment);

// One model on several targets, a row for each.
void write_target_table(std::ostream& out, std::span<const Assessment> assessments);

}  // namespace opfit
