#include "report/inspect/time_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <vector>

#include "core/base/text.h"
#include "report/inspect/time_outline.h"
#include "report/terminal.h"
#include "report/wording.h"

namespace opfit {
namespace {

constexpr std::size_t kShownCosts = 3;
constexpr std::size_t kShownCostsInFull = 10;
// Less than this is lost in rounding.
constexpr double kLeastShownMs = 0.0005;

void write_figure(std::ostream& out, std::string_view label, std::string_view text) {
  write_wrapped(out, fmt::format("  {:<20}", label), text);
}

std::string time_split(const Assessment& assessment) {
  std::string total = worded(time_of_a_run(assessment), Phrasing::kWords);
  if (total == "unknown") return total;
  std::string headline = (assessment.estimated_ms() ? "" : "unknown, but ") + total;
  if (time_parts(assessment).size() < 2) return headline;
  return fmt::format("{}: {}", headline, time_parts_phrase(assessment, Phrasing::kWords));
}

// What the layers that have a time would save, where others that move have none.
std::string partial_saving(double ms, std::size_t untimed_layers) {
  std::string gap = fmt::format("; its effect on time is unknown, since {} would move untimed",
                                counted(untimed_layers, "layer"));
  if (std::abs(ms) < kLeastShownMs) return gap;
  return fmt::format("{} (the others {} {})", gap, ms > 0 ? "save" : "add", duration(std::abs(ms)));
}

std::vector<std::string_view> assumed_figures(const std::optional<Timing>& timing) {
  std::vector<std::string_view> names;
  for (const Figure& figure : figures_of(timing)) {
    if (figure.citation.basis == Basis::kAssumed) names.emplace_back(figure.name);
  }
  return names;
}

void write_figures_of(std::ostream& out, std::string_view name,
                      const std::optional<Timing>& timing) {
  if (!figures_of(timing).empty()) out << "\nFigures of " << printable(name) << '\n';
  for (const Figure& figure : figures_of(timing))
    write_wrapped(out, fmt::format("  {:<26} ", figure.name), cited(figure));
}

}  // namespace

void write_time_figures(std::ostream& out, const Assessment& assessment) {
  if (assessment.layers.size() == 0) return;
  if (!assessment.target.timing) {
    return write_figure(
        out, "estimated time",
        assessment.search ? "none, so the placement is the vendor's: the spec has no 'time' section"
                          : "none: the spec has no 'time' section");
  }
  write_figure(out, "estimated time", time_split(assessment));
  for (const std::string& sentence : left_out_sentences(assessment))
    write_figure(out, "  leaves out", sentence);
  if (const std::optional<Amount> alone = time_on_the_fallback_alone(assessment))
    write_figure(out, "  fallback alone", worded(*alone, Phrasing::kWords));
  if (assessment.search)
    write_figure(out, "fastest placement", search_sentence(assessment, *assessment.search));
}

void write_time_spent(std::ostream& out, const Assessment& assessment, bool in_full) {
  if (!assessment.has_times()) return;
  const std::vector<Expense> expenses =
      largest_expenses(assessment, in_full ? kShownCostsInFull : kShownCosts);
  if (expenses.empty()) return;
  out << "\nWhere the estimated time goes";
  if (const std::size_t left_out = assessment.estimate.left_out.size(); left_out > 0)
    out << ", without " << counted(left_out, "layer");
  out << '\n';
  for (const auto& [ms, what, layer] : expenses) {
    write_wrapped(out,
                  fmt::format("  {:>9} {:>6}  ", duration(ms),
                              percentage(ms / assessment.estimate.total_ms())),
                  what);
  }
}

std::string gain_sentence(const Gain& gain) {
  const double ms = gain.ms.value_or(0);
  std::string text = "Removing it saves " +
                     (gain.subgraphs > 0 ? counted(gain.subgraphs, "subgraph") : "no subgraph");
  if (gain.untimed_layers > 0) return text + partial_saving(ms, gain.untimed_layers);
  if (ms >= kLeastShownMs) {
    text += fmt::format("{} about {}", gain.subgraphs > 0 ? " and" : ", but", duration(ms));
  } else if (ms <= -kLeastShownMs) {
    text += fmt::format(", {} adds about {}", gain.subgraphs > 0 ? "but" : "and", duration(-ms));
  } else if (gain.ms) {
    text += gain.subgraphs > 0 ? ", but no time" : " and no time";
  }
  return text;
}

void write_spec_figures(std::ostream& out, const Target& target) {
  write_figures_of(out, target.name, target.timing);
  write_figures_of(out, target.fallback_target, target.fallback_timing);
}

std::string time_remarks(const Assessment& assessment) {
  const Target& target = assessment.target;
  if (!assessment.has_times()) return {};
  std::vector<std::string_view> assumed = assumed_figures(target.timing);
  const std::size_t of_fallback = assumed_figures(target.fallback_timing).size();
  const std::string summed_up =
      fmt::format("{} of {}", counted(of_fallback, "figure"), target.fallback_target);
  if (of_fallback > 0) assumed.emplace_back(summed_up);
  const std::string& checked = target.timing->checked;
  return fmt::format(
      "Times are estimates{}. {}",
      checked.empty() ? ", and no measurement checks them for this target" : ": " + checked,
      assumed.empty() ? "" : fmt::format("Assumed: {}. ", fmt::join(assumed, ", ")));
}

}  // namespace opfit
