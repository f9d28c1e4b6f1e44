#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "report/compare/formats.h"
#include "report/terminal.h"
#include "transform/compare/losses.h"

namespace opfit {
namespace {

constexpr std::size_t kMostLayersUnasked = 40;

// Names come last and whole, since they are long and are there to be searched for.
void write_table(std::ostream& out, std::string_view title, std::span<const ComparedTensor> rows) {
  if (rows.empty()) return;
  std::size_t op_width = 0;
  for (const ComparedTensor& row : rows) op_width = std::max(op_width, row.place.op.size());
  const auto write_line = [&](const auto& cells, std::string_view op, std::string_view name) {
    out << printable(fmt::format("  {:>9} {:>10} {:>14} {:>14}  {:<{}}  {}", cells[0], cells[1],
                                 cells[2], cells[3], op, op_width, name))
        << '\n';
  };
  out << '\n' << title << '\n';
  write_line(kFigureTitles, "", "tensor");
  for (const ComparedTensor& row : rows) {
    const std::string note = note_on(row);
    write_line(figures_of(row), row.place.op, row.place.name + (note.empty() ? "" : ": " + note));
  }
}

void write_drops(std::ostream& out, const Comparison& comparison) {
  const std::vector<const ComparedTensor*> drops = largest_drops(comparison, kShownDrops);
  if (drops.size() < 2) return;
  out << "\nWhere SQNR drops most\n";
  for (const ComparedTensor* row : drops) {
    out << printable(fmt::format("  {:>9} to {:>8}  {} ({})", decibels(row->input_sqnr_db),
                                 decibels(row->agreement.sqnr_db), row->place.name, row->place.op))
        << '\n';
  }
}

void write_unmatched(std::ostream& out, std::string_view title, const Unmatched& unmatched) {
  if (!unmatched.tensors.empty()) out << '\n' << title << '\n';
  for (const TensorPlace& place : unmatched.tensors)
    out << printable(fmt::format("  {} ({})", place.name, place.op)) << '\n';
}

void write_summary(std::ostream& out, const ComparisonReport& report) {
  const Comparison& comparison = report.comparison;
  write_wrapped(out, "", title_of(comparison) + ": " + verdict_of(comparison));
  out << '\n';
  for (const Statement& statement : statements_of(report))
    write_wrapped(out, fmt::format("  {:<23}", statement.label), statement.text);
}

}  // namespace

void write_comparison_text(std::ostream& out, const ComparisonReport& report, bool in_full) {
  const Comparison& comparison = report.comparison;
  write_summary(out, report);
  write_table(out, "Outputs", comparison.outputs);
  write_drops(out, comparison);
  const bool lists_layers = in_full || comparison.layers.size() <= kMostLayersUnasked;
  if (lists_layers) write_table(out, "Layers", comparison.layers);
  if (in_full) {
    write_unmatched(out, "Only in the model", comparison.only_in_model);
    write_unmatched(out, "Only in the reference", comparison.only_in_reference);
  }
  const std::string remarks =
      remarks_of(report) +
      (lists_layers ? "" : "--nodes lists every layer; -o FILE.html plots them.");
  if (remarks.empty()) return;
  out << '\n';
  write_wrapped(out, "", trimmed(remarks));
}

}  // namespace opfit
