#include "report/check/text.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "report/check/hints.h"
#include "report/check/wording.h"
#include "report/terminal.h"

namespace opfit {
namespace {

constexpr std::size_t kShownGroups = 8;
constexpr std::string_view kCheckIndent = "          ";

void write_group(std::ostream& out, const Gate::Result& result, const CheckGroup& group) {
  const Check& check = *group.first;
  write_wrapped(out, fmt::format("  {}  ", name_of(check.status)),
                fmt::format("{}: {}", check.id, group_message(result, group)));
  if (const std::string hint = check_hint(result, check); !hint.empty())
    write_wrapped(out, std::string(kCheckIndent) + "Try: ", hint);
}

void write_result(std::ostream& out, const Gate::Result& result, bool in_full) {
  const Judgement& judgement = result.judgement;
  out << printable(fmt::format("{}  {}: {}", judgement.passed() ? "PASS" : "FAIL",
                               result_title(result), result_sentence(result)))
      << '\n';
  if (in_full) {
    for (const Check& check : judgement.checks) write_group(out, result, {&check});
    return;
  }
  const std::vector<CheckGroup> groups = notable_checks(result.assessment, judgement);
  const std::size_t count = std::min(groups.size(), kShownGroups);
  for (const CheckGroup& group : std::span(groups).first(count)) write_group(out, result, group);
  if (count < groups.size())
    out << kCheckIndent << "and " << counted(groups.size() - count, "more kind")
        << "; see --nodes\n";
  if (const std::size_t known = std::ranges::count_if(judgement.checks, is_known); known > 0)
    out << "  waived  " << counted(known, "check") << " that the baseline has\n";
}

}  // namespace

void write_gate_text(std::ostream& out, const Gate& gate, bool in_full) {
  for (const Gate::Result& result : gate.results()) write_result(out, result, in_full);
  for (const RecordKey& key : gate.stale())
    out << "STALE " << printable(stale_message(key)) << "; --update-baseline removes it\n";
  for (const ModelError& error : gate.errors())
    out << "ERROR " << printable(error_message(error)) << '\n';
  out << '\n'
      << printable(
             trimmed(fmt::format("Check {}. {}", gate_sentence(gate), sources_sentence(gate))))
      << '\n';
}

}  // namespace opfit
