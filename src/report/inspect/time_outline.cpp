#include "report/inspect/time_outline.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "report/wording.h"

namespace opfit {
namespace {

using Gap = LayerTime::Gap;

std::string why_left_out(const Assessment& assessment, LayerId id) {
  if (assessment.time_of(id).gap == Gap::kUnknownSize) return "of unknown size";
  if (assessment.layers.analysis().fault(assessment.layers[id].node) != nullptr)
    return "that opfit cannot follow";
  if (!assessment.placement.plan.is_on_target(id) && !assessment.target.fallback_timing)
    return "on a fallback that has no figures";
  return "with no formula in the spec";
}

}  // namespace

std::vector<std::string> left_out_sentences(const Assessment& assessment) {
  std::map<std::string, std::vector<LayerId>> by_cause;
  for (const LayerId id : assessment.estimate.left_out)
    by_cause[why_left_out(assessment, id)].push_back(id);
  std::vector<std::string> sentences;
  for (const auto& [why, ids] : by_cause) {
    const bool has_flags =
        assessment.time_of(ids[0]).gap == Gap::kUnknownSize && !assessment.size_flags.empty();
    sentences.push_back(fmt::format("{} {}{} {}{}", counted(ids.size(), "layer"), why,
                                    ids.size() > 1 ? ", from" : ":",
                                    describe(assessment.layers.node(ids[0])),
                                    has_flags ? "; add " + assessment.size_flags : ""));
  }
  return sentences;
}

std::string search_sentence(const Assessment& assessment, const Search& search) {
  std::string choice = search.moved == 0
                           ? "the same as the vendor's"
                           : fmt::format("moves {} to the {}", counted(search.moved, "layer"),
                                         assessment.target.fallback);
  if (!assessment.has_times()) return choice;
  if (search.moved > 0)
    choice += fmt::format(" (the vendor's takes {})", duration(search.vendor_ms));
  const double distance = saving(assessment.estimate.total_ms(), search.lower_bound_ms);
  if (distance == 0) return choice + "; at the lower bound";
  return fmt::format("{}; {} above the lower bound of {}", choice, duration(distance),
                     duration(search.lower_bound_ms));
}

std::string bound_phrase(const LayerTime& time) {
  if (time.bound() != LayerTime::Bound::kLanes)
    return fmt::format("{}-bound", name_of(time.bound()));
  return fmt::format("lanes {} full", percentage(time.compute / time.lanes));
}

std::vector<Expense> largest_expenses(const Assessment& assessment, std::size_t most) {
  const Target& target = assessment.target;
  std::vector<Expense> expenses;
  for (const LayerId id : assessment.costliest_layers(most)) {
    expenses.push_back(
        {assessment.time_of(id).ms(),
         fmt::format("{}, {}: {}",
                     assessment.placement.plan.is_on_target(id) ? target.device : target.fallback,
                     bound_phrase(assessment.time_of(id)), describe(assessment.layers.node(id))),
         id});
  }
  const double least = expenses.empty() ? 0 : expenses.back().ms;
  const Estimate& estimate = assessment.estimate;
  if (estimate.launch_ms > least) {
    expenses.push_back(
        {estimate.launch_ms, "overhead of the run and its " +
                                 counted(assessment.placement.plan.pieces().size(), "subgraph")});
  }
  if (estimate.transfer_ms > least)
    expenses.push_back(
        {estimate.transfer_ms, fmt::format("moving tensors to and from the {}", target.device)});
  std::ranges::stable_sort(expenses, std::greater{}, &Expense::ms);
  return expenses;
}

}  // namespace opfit
