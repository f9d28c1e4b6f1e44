// What a report says about time.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "advice/assessment.h"
#include "report/view/amount.h"
#include "report/view/view.h"

namespace opfit {

struct TimePart {
  std::string_view name;  // "target", "fallback" or "transfer"
  Amount time;
  double share;
};

// Those parts of the estimate that take any time, or may.
std::vector<TimePart> time_parts(const Assessment& assessment);

// A sentence for each kind of layer that the estimate leaves out.
std::vector<std::string> left_out_sentences(const Assessment& assessment);

// How the fastest placement compares with the vendor's, and with the lower bound.
std::string search_sentence(const Assessment& assessment);

// "memory-bound", "lanes 25.0% full".
std::string bound_phrase(const LayerTime& time);

struct Expense {
  double ms;
  std::string what;
  LayerId layer = kAbsent;  // absent for launches and transfers
};

inline constexpr std::size_t kMostExpenses = 10;

// The `most` costliest layers, and the launches and transfers if they outweigh one of those.
std::vector<Expense> largest_expenses(const Assessment& assessment, std::size_t most);

// Each figure that the times rest on, with its source.
void add_spec_figures(View& view, const Target& target);

// How far to trust the times, with a space after each sentence. Empty if there are none.
std::string time_remarks(const Assessment& assessment);

}  // namespace opfit
