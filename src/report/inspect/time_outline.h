// What a report says about time, worded and not yet laid out.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "advice/assessment.h"

namespace opfit {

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
