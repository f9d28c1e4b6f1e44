#include "report/inspect/target_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "core/base/text.h"
#include "report/amount.h"
#include "report/inspect/outline.h"

namespace opfit {
namespace {

// The first error; else the largest cause, and the first warning.
std::string first_trouble(const Assessment& assessment) {
  const std::vector<Finding>& findings = assessment.findings;
  if (!findings.empty() && findings[0].severity == Severity::kError)
    return findings[0].reason.rule->id;
  if (assessment.is_undecided()) return "shape.dynamic";
  std::string text;
  if (!assessment.causes.empty()) {
    const Cause::Broken& broken = assessment.causes[0].broken[0];
    text = broken.example.rule->id + (broken.ops.size() == 1 ? " (" + broken.ops[0] + ")" : "");
  }
  std::set<std::string_view> warned;
  for (const Finding& finding : findings) {
    if (finding.severity != Severity::kWarning || !warned.insert(finding.reason.rule->id).second)
      continue;
    if (warned.size() == 1) text += (text.empty() ? "" : ", ") + finding.reason.rule->id;
  }
  return warned.size() > 1 ? fmt::format("{} +{}", text, warned.size() - 1) : text;
}

}  // namespace

std::string subgraph_counts(const Price& price) {
  return fmt::format("{} + {}", price.target_subgraphs, price.fallback_subgraphs);
}

std::string compute_share(const Price& price) {
  const std::optional<Amount> share = share_on_target(price);
  return share ? worded(*share) : "-";
}

std::string estimated_time(const Assessment& assessment) {
  return assessment.target.timing ? worded(time_of_a_run(assessment)) : "-";
}

std::string crossing_size(const Price& price) { return worded(crossing_bytes(price)); }

void write_target_table(std::ostream& out, std::span<const Assessment> assessments) {
  std::size_t width = 6;
  for (const Assessment& assessment : assessments)
    width = std::max(width, assessment.target.name.size());
  const auto row = [&](std::string_view target, std::string_view verdict,
                       std::string_view subgraphs, std::string_view compute,
                       std::string_view crossing, std::string_view time, std::string_view trouble) {
    const std::string line =
        fmt::format("{:<{}}  {:<9}  {:>9}  {:>7}  {:>10}  {:>10}  {}", target, width, verdict,
                    subgraphs, compute, crossing, time, trouble);
    out << "  " << printable(trimmed(line)) << '\n';
  };
  const std::string model = std::filesystem::path(assessments.front().model).filename().string();
  out << printable(model) << " on " << counted(assessments.size(), "target");
  const auto undecided = std::ranges::find_if(assessments, &Assessment::is_undecided);
  if (undecided != assessments.end())
    out << ": add " << printable(undecided->size_flags) << " to decide them all";
  out << "\n\n";
  row("target", "verdict", "subgraphs", "compute", "crossing", "estimate", "look first at");
  for (const Assessment& assessment : assessments) {
    const Price& price = assessment.price;
    row(assessment.target.name, verdict_word(assessment), subgraph_counts(price),
        compute_share(price), crossing_size(price), estimated_time(assessment),
        first_trouble(assessment));
  }
  out << "\nSubgraphs are target + fallback. Compute is the target's share; ≥ and ≤ mark bounds.\n";
}

}  // namespace opfit
