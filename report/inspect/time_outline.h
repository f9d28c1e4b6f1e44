// What a report says about time, worded and not yet laid out.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "advice/assessment.h"
#include "report/amount.h"

namespace opfit {

struct TimePart {
  std::string_view name;  // "target", "fallback" or "transfer"
  Amount time;
};

// Those parts of the estimate that take any time, or may.
std::vector<TimePart> time_parts(const Assessment& assessment);
// "target 1.20 ms, fallback at least 0.30 ms".
std::string time_parts_phrase(const Assessment& assessment, Phrasing phrasing);

// With no layer on the target. Empty where that says nothing, or cannot be compared.
std::optional<Amount> time_on_the_fallback_alone(const Assessment& assessment);

// A sentence for each kind of layer that the estimate leaves out.
std::vector<std::string> left_out_sentences(const Assessment& assessment);

// How the fastest placement compares with the vendor's, and with the lower bound.
std::string search_sentence(const Assessment& assessment, const Search& search);

// "memory-bound", "lanes 25.0% full".
std::string bound_phrase(const LayerTime& time);

struct Expense {
  double ms;
  std::string what;
  LayerId layer = kAbsent;  // absent for launches and transfers
};

// The `most` costliest layers, and the launches and transfers if they outweigh one of those.
std::vector<Expense> largest_expenses(const Assessment& assessment, std::size_t most);

}  // namespace opfit
