// The parts of a report, worded and not yet laid out.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "advice/assessment.h"

namespace opfit {

// "fits", "splits", "nothing", "undecided" or "fails".
std::string_view verdict_word(const Assessment& assessment);

// What a short report shows at most.
inline constexpr std::size_t kModulesInATitle = 2;
inline constexpr std::size_t kRulesOfACause = 3;

struct CauseOutline {
  std::string title;
  std::string size;
  std::string gain;  // may be empty, as may the rest
  std::vector<std::string> rules;
  std::string hint;
};

// Its title names `most_modules` at most.
CauseOutline outline_of(const Assessment& assessment, const Cause& cause, std::size_t most_modules);

// These are empty where `fix` has nothing to offer.
std::string remedy_sentence(const Remedy& remedy);
std::string cut_sentence(const Assessment& assessment);

// What the verdict takes for granted, with a space after each sentence.
std::string verdict_remarks(const Assessment& assessment);

// What to do after opfit. May be empty.
std::string next_step(const Target& target);

}  // namespace opfit
