#include "report/fix_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "core/base/text.h"
#include "report/inspect/outline.h"
#include "report/inspect/target_table.h"
#include "report/terminal.h"
#include "report/wording.h"
#include "transform/fix/side_effects.h"

namespace opfit {
namespace {

using rewrites::Checkpoint;
using rewrites::Rewrite;
using Why = Fix::Omission::Why;

constexpr std::size_t kShownModules = 12;
constexpr std::size_t kShownCheckpoints = 6;
constexpr std::size_t kRemainingCauses = 3;
// Below this, an error of over 3% of the signal, a model cannot be expected to keep its accuracy.
constexpr double kUsableDb = 30;
constexpr double kNotableGrowth = 1.25;
constexpr std::string_view kDetailIndent = "      ";

std::string decibels(double sqnr_db) {
  return std::isinf(sqnr_db) ? (sqnr_db > 0 ? "no error" : "no agreement")
                             : fmt::format("{:.1f} dB", sqnr_db);
}

bool is_approximate(const Fix& fix) {
  return std::ranges::any_of(fix.changes,
                             [](const Fix::Change& change) { return change.sqnr_db.has_value(); });
}

void write_figures(std::ostream& out, const Assessment& before, const Assessment& after) {
  const auto row = [&](std::string_view label, const auto& cell) {
    out << fmt::format("  {:<20}{:>12}{:>12}\n", label, cell(before), cell(after));
  };
  row("", [&](const Assessment& one) { return &one == &before ? "before" : "after"; });
  row("verdict", verdict_word);
  row("subgraphs", [](const Assessment& one) { return subgraph_counts(one.price); });
  row("compute on target", [](const Assessment& one) { return compute_share(one.price); });
  row("crossing", [](const Assessment& one) { return crossing_size(one.price); });
  row("estimated time", estimated_time);
}

// Nodes are numbered as in the user's file.
std::string place_of(const FixReport& report, std::string_view tensor) {
  const ValueId value = report.original.find_value(tensor);
  const NodeId producer = value == kAbsent ? kAbsent : report.original.value(value).producer;
  return producer == kAbsent ? fmt::format("'{}'", tensor)
                             : describe(report.original.node(producer));
}

// By their nodes, where the exporter left no modules' names.
void write_modules(std::ostream& out, const Layers& layers, const Fix::Change& change) {
  std::vector<std::string> names;
  for (const ModuleGroup& group : group_by_module(layers, change.layers))
    names.push_back(group.path);
  const bool has_modules = !names.empty();
  for (const LayerId id : change.layers) {
    if (!has_modules) names.push_back(layers.graph().value(layers.node(id).output(0)).name);
  }
  const std::size_t count = std::min(names.size(), kShownModules);
  if (count == 0) return;
  write_wrapped(
      out, kDetailIndent,
      fmt::format("In the source, change {}: {}{}",
                  has_modules ? "these modules" : "what makes these tensors",
                  fmt::join(std::span(names).first(count), ", "), and_more(names.size() - count)));
}

void write_change(std::ostream& out, const FixReport& report, const Fix::Change& change) {
  const rewrites::Subject& before = report.fix.before->subject;
  const bool is_local = change.rewrite->scope != rewrites::Rewrite::Scope::kWholeModel;
  std::string text = fmt::format("{}: {}", change.rewrite->id, change.rewrite->says);
  if (is_local && change.sites > 1) text += fmt::format(", in {} places", change.sites);
  if (is_local && !change.layers.empty())
    text += fmt::format(
        ", {} {}", change.sites > 1 ? "from" : "at",
        place_of(report, before.name(before.layers().node(change.layers[0]).output(0))));
  write_wrapped(out, "  ", text);
  if (!change.sqnr_db) return;
  write_wrapped(
      out, kDetailIndent,
      fmt::format("Approximate: by itself it leaves {} at the outputs", decibels(*change.sqnr_db)));
  if (is_local && change.rewrite->facts.empty()) write_modules(out, before.layers(), change);
}

std::string quoted_names(const std::vector<std::string>& names) {
  return fmt::format("'{}'", fmt::join(names, "', '"));
}

// What the user did not ask for, and must know of.
void write_side_effects(std::ostream& out, const FixReport& report) {
  const Fix& fix = report.fix;
  const Assessment& after = fix.after->assessment;
  const double old_bytes = rewrites::stored_bytes(fix.before->analysis);
  const double new_bytes = rewrites::stored_bytes(fix.after->analysis);
  std::vector<std::string> effects;
  for (const Finding* finding : rewrites::new_findings(fix.before->assessment, after)) {
    const ValueId tensor =
        finding->layer == kAbsent ? kAbsent : after.layers.node(finding->layer).output(0);
    effects.push_back(fmt::format(
        "a new {}, {}{}: {}", name_of(finding->severity), finding->reason.rule->id,
        tensor == kAbsent ? "" : ", at " + place_of(report, fix.after->subject.name(tensor)),
        reason_message(after, finding->reason)));
  }
  if (new_bytes > kNotableGrowth * old_bytes && new_bytes - old_bytes >= 1000)
    effects.push_back(fmt::format("the stored weights grow from {} to {}",
                                  with_prefix(old_bytes, "B"), with_prefix(new_bytes, "B")));
  if (!fix.lost_defaults.empty())
    effects.push_back("inputs whose defaults are now fixed, and cannot be overridden: " +
                      quoted_names(fix.lost_defaults));
  if (!effects.empty()) out << "\nSide effects\n";
  for (const std::string& effect : effects) write_wrapped(out, "  ", effect);
}

void write_changes(std::ostream& out, const FixReport& report) {
  const Fix& fix = report.fix;
  out << "\nChanges\n";
  if (fix.is_sized) write_wrapped(out, "  ", "the inputs' sizes fixed; 'before' has them too");
  if (fix.is_cut)
    write_wrapped(out, "  ", "cut to " + counted(fix.after->graph.outputs().size(), "output"));
  for (const Fix::Change& change : fix.changes) write_change(out, report, change);
  if (fix.folded_nodes > 0)
    write_wrapped(out, "  ",
                  counted(fix.folded_nodes, "node") + " on constants and static shapes folded");
  const int opset = opset_of(fix.after->graph);
  if (opset > opset_of(fix.before->graph))
    write_wrapped(
        out, "  ",
        fmt::format("the opset raised to {}: check that the vendor's tools take it", opset));
}

std::string why_omitted(const FixReport& report, const Fix::Omission& omission) {
  const std::string where = omission.sites.empty()
                                ? ""
                                : fmt::format("at {}{}, ", place_of(report, omission.sites[0]),
                                              and_more(omission.sites.size() - 1));
  switch (omission.why) {
    case Why::kDisagrees:
      return fmt::format("{}it should be exact, and leaves {}", where, decibels(omission.sqnr_db));
    case Why::kUnchecked:
      return fmt::format("{}it was not shown to be safe: {}", where, omission.failure);
    case Why::kUnderMinimum:
      return fmt::format("with it the result leaves {}, which is under --min-sqnr",
                         decibels(omission.sqnr_db));
    case Why::kBringsAnError:
      return fmt::format("it would bring in the error {}: {}", omission.error->id,
                         omission.error->says);
    case Why::kOnlyIntegers:
      return "the target computes in integers alone. Quantize the float model again, in its "
             "formats";
    default:
      return "it applies, but the model is estimated to gain nothing by it";
  }
}

void write_checks(std::ostream& out, const FixReport& report) {
  const Fix& fix = report.fix;
  out << '\n';
  if (fix.is_repaired) {
    write_wrapped(out, "",
                  fmt::format("The original is invalid, so there is nothing to compare with: the "
                              "result was only shown to run, on {}.",
                              report.data));
    if (fix.changes.size() == 1) return;
  }
  if (!fix.failure.empty())
    return write_wrapped(out, "", "The two models could not be compared: " + fix.failure);
  write_wrapped(
      out, "",
      fmt::format("Against the {}, on {}{}",
                  fix.is_repaired ? "model with the repair alone" : "original", report.data,
                  fix.has_dropped_signs ? " made positive, since signed ones give NaN" : ""));
  std::vector<Checkpoint> worst = fix.checkpoints;
  std::ranges::stable_sort(worst, {},
                           [](const Checkpoint& one) { return rewrites::worst_sqnr_db({one}); });
  for (const Checkpoint& one : std::span(worst).first(std::min(worst.size(), kShownCheckpoints))) {
    if (one.is_nan_before) {
      write_wrapped(out, fmt::format("  {:>12}  ", "not compared"),
                    one.tensor + "; the original gives NaN there. Give it real data with --inputs");
      continue;
    }
    write_wrapped(out, fmt::format("  {:>12}  ", decibels(one.agreement.sqnr_db)),
                  fmt::format("{}{}{}", one.tensor, one.is_output ? "" : ", which is then ranked",
                              one.agreement.is_exact() ? ""
                                                       : fmt::format("; largest error {:.3g}",
                                                                     one.agreement.largest_error)));
  }
  if (worst.size() > kShownCheckpoints)
    write_wrapped(out, "  ", fmt::format("and {} closer", worst.size() - kShownCheckpoints));
  if (!is_approximate(fix)) return;
  write_wrapped(out, "",
                worst_sqnr_db(worst) < kUsableDb
                    ? "This is only a starting point for fine-tuning: do not deploy it as it is. "
                      "Make the same changes in the source, train, and export again."
                    : "The result is approximate: check its accuracy on real data.");
}

void write_what_remains(std::ostream& out, const Assessment& after) {
  if (after.causes.empty()) return;
  out << "\nWhat remains\n";
  const std::size_t count = std::min(after.causes.size(), kRemainingCauses);
  for (const Cause& cause : std::span(after.causes).first(count)) {
    const CauseOutline outline = outline_of(after, cause, 1);
    write_wrapped(out, "  ", fmt::format("{}: {}", outline.title, outline.size));
    const std::string remedy = cause.remedy.is_approximate ? remedy_sentence(cause.remedy) : "";
    if (!remedy.empty() || !outline.hint.empty())
      write_wrapped(out, kDetailIndent, remedy.empty() ? "Try: " + outline.hint : remedy);
  }
  if (count < after.causes.size())
    write_wrapped(out, "  ", "and " + counted(after.causes.size() - count, "smaller cause"));
  if (const std::string cut = cut_sentence(after); !cut.empty()) write_wrapped(out, "", cut);
}

}  // namespace

void write_fix_report(std::ostream& out, const FixReport& report) {
  const Fix& fix = report.fix;
  const Assessment& after = fix.after->assessment;
  out << printable(fmt::format("{} on {}, {}: {}",
                               std::filesystem::path(report.model).filename().string(),
                               after.target.name, fix.is_changed() ? "rewritten" : "unchanged",
                               verdict_sentence(after)))
      << '\n';
  if (fix.is_changed()) {
    out << '\n';
    write_figures(out, fix.before->assessment, after);
    write_changes(out, report);
    write_side_effects(out, report);
  }
  if (!fix.is_changed()) out << "No rewrite that is allowed improves it.\n";
  if (!fix.omissions.empty()) out << "\nLeft out\n";
  for (const Fix::Omission& omission : fix.omissions)
    write_wrapped(out, "  ",
                  fmt::format("{}: {}", omission.rewrite->id, why_omitted(report, omission)));
  if (fix.is_changed()) write_checks(out, report);
  write_what_remains(out, report.remaining);
  if (!fix.kept_defaults.empty() && !after.causes.empty())
    write_wrapped(
        out, "",
        fmt::format("No rewrite relies on a default that a caller may override: {}. To allow "
                    "that, take it off the model's list of inputs.",
                    quoted_names(fix.kept_defaults)));
  out << '\n'
      << printable(report.output.empty() ? "This was a dry run: nothing was written."
                                         : fmt::format("Wrote {}.", report.output))
      << '\n';
}

}  // namespace opfit
