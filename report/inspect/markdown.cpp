#include "report/inspect/markdown.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "core/base/text.h"
#include "report/check/hints.h"
#include "report/check/wording.h"
#include "report/inspect/outline.h"
#include "report/inspect/target_table.h"
#include "report/markup.h"
#include "report/wording.h"

namespace opfit {
namespace {

constexpr std::size_t kMostBytes = 1'000'000;  // GitHub drops a step summary of over 1 MiB
constexpr std::size_t kLongestText = 1500;
constexpr std::size_t kShownItems = 10;

std::string safe(std::string_view text) { return markdown_text(clipped(text, kLongestText)); }

void write_within_limit(std::ostream& out, std::string_view text) {
  if (text.size() <= kMostBytes) {
    out << text;
  } else {
    out << text.substr(0, text.rfind('\n', kMostBytes))
        << "\n\nThe report is cut short here. Its JSON form holds everything.\n";
  }
}

void write_table_head(std::ostream& out) {
  out << "\n| Verdict | Model | Target | Subgraphs, target + fallback | Compute on target | "
         "Crossing | Estimate |\n|-|-|-|-:|-:|-:|-:|\n";
}

void write_table_row(std::ostream& out, std::string_view verdict, const Assessment& assessment,
                     std::string_view target) {
  const Price& price = assessment.price;
  out << "| " << verdict << ' ';
  write_markdown_row(out, {assessment.model, target, subgraph_counts(price), compute_share(price),
                           crossing_size(price), estimated_time(assessment)});
}

void write_hint(std::ostream& out, std::string_view indent, std::string_view hint) {
  if (!hint.empty()) out << indent << "- Try: " << safe(trimmed(hint)) << '\n';
}

void write_rest(std::ostream& out, std::size_t count, std::string_view noun) {
  if (count > kShownItems) out << "\nAnd " << counted(count - kShownItems, noun) << ".\n";
}

// Users' text never starts a line or an item, where it could be a heading or a list.
void write_cause(std::ostream& out, std::size_t number, const CauseOutline& cause) {
  constexpr std::string_view kIndent = "    ";
  out << fmt::format("{}. **{}**: {}{}{}\n", number, safe(trimmed(cause.title)), safe(cause.size),
                     cause.gain.empty() ? "" : ". ", safe(cause.gain));
  for (const std::string& rule :
       std::span(cause.rules).first(std::min(cause.rules.size(), kRulesOfACause)))
    out << kIndent << "- Why: " << safe(rule) << '\n';
  write_hint(out, kIndent, cause.hint);
}

void write_causes(std::ostream& out, const Assessment& assessment) {
  const std::vector<Cause>& causes = assessment.causes;
  if (causes.empty()) return;
  out << "\n#### What keeps layers off the target\n\n";
  for (std::size_t index = 0; index < std::min(causes.size(), kShownItems); ++index)
    write_cause(out, index + 1, outline_of(assessment, causes[index], kModulesInATitle));
  write_rest(out, causes.size(), "smaller cause");
}

void write_findings(std::ostream& out, const Assessment& assessment) {
  std::map<std::string_view, std::size_t> alike;
  std::vector<const Finding*> firsts;
  for (const Finding& finding : assessment.findings) {
    if (!finding.is_also_a_cause && alike[finding.reason.rule->id]++ == 0)
      firsts.push_back(&finding);
  }
  if (firsts.empty()) return;
  out << "\n#### Findings\n\n";
  for (const Finding* finding : std::span(firsts).first(std::min(firsts.size(), kShownItems))) {
    const Reason& reason = finding->reason;
    out << fmt::format(
        "- **{}** {}{}{}: {}\n", name_of(finding->severity), safe(reason.rule->id),
        finding->layer == kAbsent ? ""
                                  : " at " + safe(describe(assessment.layers.node(finding->layer))),
        and_more(alike[reason.rule->id] - 1), safe(reason_message(assessment, reason)));
    write_hint(out, "  ", reason_hint(assessment, finding->layer, reason));
  }
  write_rest(out, firsts.size(), "more kind");
}

void write_heading(std::ostream& out, std::string_view title, std::string_view sentence) {
  out << "\n### " << safe(title) << ": " << safe(sentence) << '\n';
}

void write_checks(std::ostream& out, const Gate::Result& result) {
  const std::vector<CheckGroup> groups = notable_checks(result.assessment, result.judgement);
  if (groups.empty()) return;
  write_heading(out, result_title(result), result_sentence(result));
  out << '\n';
  for (const CheckGroup& group : std::span(groups).first(std::min(groups.size(), kShownItems))) {
    out << fmt::format("- **{}** {}: {}\n", name_of(group.first->status), safe(group.first->id),
                       safe(group_message(result, group)));
    write_hint(out, "  ", check_hint(result, *group.first));
  }
  write_rest(out, groups.size(), "more kind");
  if (!result.judgement.passed()) write_causes(out, result.assessment);
}

void write_unchecked(std::ostream& out, const Gate& gate) {
  if (!gate.errors().empty() || !gate.stale().empty()) out << '\n';
  for (const ModelError& error : gate.errors()) {
    out << "- **error** " << safe(error_message(error)) << '\n';
    write_hint(out, "  ", error.error.hint());
  }
  for (const RecordKey& key : gate.stale())
    out << "- **stale** " << safe(stale_message(key)) << '\n';
}

}  // namespace

void write_markdown_report(std::ostream& out, std::span<const Assessment> assessments) {
  std::ostringstream text;
  text << "## opfit inspect\n";
  write_table_head(text);
  for (const Assessment& one : assessments)
    write_table_row(text, verdict_word(one), one, one.target.name);
  for (const Assessment& one : assessments) {
    write_heading(text, fmt::format("{} on {}", one.model, one.target.name), verdict_sentence(one));
    write_causes(text, one);
    write_findings(text, one);
    if (const std::string remarks = verdict_remarks(one); !remarks.empty())
      text << '\n' << safe(trimmed(remarks)) << '\n';
    if (const std::string next = next_step(one.target); !next.empty())
      text << "\nNext: " << safe(next) << '\n';
  }
  write_within_limit(out, text.view());
}

void write_markdown_report(std::ostream& out, const Gate& gate) {
  // Failures go first, so that they are the last to be cut.
  std::vector<const Gate::Result*> results;
  for (const Gate::Result& result : gate.results()) results.push_back(&result);
  std::ranges::stable_partition(results, [](const auto* one) { return !one->judgement.passed(); });
  std::ostringstream text;
  text << "## opfit check " << gate_sentence(gate) << '\n';
  if (const std::string sources = sources_sentence(gate); !sources.empty())
    text << '\n' << safe(sources) << '\n';
  write_unchecked(text, gate);
  if (!results.empty()) write_table_head(text);
  for (const Gate::Result* result : results) {
    write_table_row(text, result->judgement.passed() ? "passed" : "**failed**", result->assessment,
                    target_title(result->key));
  }
  for (const Gate::Result* result : results) write_checks(text, *result);
  write_within_limit(out, text.view());
}

}  // namespace opfit
