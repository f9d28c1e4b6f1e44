#include "report/view/views.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/base/transformed.h"
#include "report/view/causes.h"
#include "report/view/check_wording.h"
#include "report/view/evidence.h"
#include "report/view/figures.h"

namespace opfit {
namespace {

constexpr std::size_t kShownGroups = 8;

Listing check_list(const Gate::Result& result, Extent extent) {
  const Judgement& judgement = result.judgement;
  Listing list = labelled_list(7);
  const auto add = [&](const CheckGroup& group) {
    const Check& check = *group.first;
    list.add(name_of(check.status), fmt::format("{}: {}", check.id, group_message(result, group)))
        .hint = check_hint(result, check);
  };
  if (extent == Extent::kFull) {
    for (const Check& check : judgement.checks) add({&check});
    return list;
  }
  const std::vector<CheckGroup> groups = notable_checks(result.assessment, judgement);
  std::ranges::for_each(first_few(groups, room_in(extent, kShownGroups)), add);
  list.count_the_rest(groups.size(), "more kind");
  if (extent == Extent::kComment) return list;
  if (!list.rest.empty()) list.add("", std::exchange(list.rest, "") + "; see --nodes");
  if (const std::size_t known = std::ranges::count_if(judgement.checks, is_known); known > 0)
    list.add("waived", counted(known, "check") + " that the baseline has");
  return list;
}

void add_evidence(View& view, const Gate& gate) {
  add_evidence(view, transformed(gate.results(), [](const auto& one) { return &one.assessment; }));
}

View check_as_a_comment(const Gate& gate) {
  // Failures go first, so that they are the last to be cut.
  std::vector<const Gate::Result*> results;
  for (const Gate::Result& result : gate.results()) results.push_back(&result);
  std::ranges::stable_partition(results, [](const auto* one) { return !one->judgement.passed(); });
  View view{"opfit check " + gate_sentence(gate)};
  view.prose(sources_sentence(gate));
  view.add(unchecked_list(gate));
  Listing table = table_of_results();
  for (const Gate::Result* result : results) {
    add_result(table, outcome_of(*result), result->assessment, target_title(result->key))
        .stands_out = !result->judgement.passed();
  }
  view.add(std::move(table));
  if (!results.empty()) view.line(kTableLegend);
  add_evidence(view, gate);
  for (const Gate::Result* result : results) {
    Listing checks = check_list(*result, Extent::kComment);
    if (checks.rows.empty()) continue;
    view.section().headline(result_headline(*result));
    view.add(std::move(checks));
    if (!result->judgement.passed()) add_causes(view, result->assessment, Extent::kComment);
  }
  return view;
}

}  // namespace

Listing unchecked_list(const Gate& gate) {
  Listing list = labelled_list(5);
  for (const ModelError& error : gate.errors())
    list.add("error", error_message(error)).hint = error.error.hint();
  for (const RecordKey& key : gate.stale()) list.add("stale", stale_message(key));
  return list;
}

View check_view(const Gate& gate, Extent extent) {
  if (extent == Extent::kComment) return check_as_a_comment(gate);
  View view;
  for (const Gate::Result& result : gate.results()) {
    view.headline((result.judgement.passed() ? "PASS  " : "FAIL  ") + result_headline(result));
    view.add(check_list(result, extent));
  }
  for (const RecordKey& key : gate.stale())
    view.line(fmt::format("STALE {}; --update-baseline removes it", stale_message(key)));
  for (const ModelError& error : gate.errors()) view.line("ERROR " + error_message(error));
  const std::string sources = sources_sentence(gate);
  add_evidence(view.section(), gate);
  view.line(fmt::format("Check {}.{}{}", gate_sentence(gate), sources.empty() ? "" : " ", sources));
  return view;
}

}  // namespace opfit
