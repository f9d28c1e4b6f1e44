#include <fmt/format.h>

#include "report/compare/formats.h"
#include "report/compare/plot.h"
#include "report/markup.h"
#include "transform/compare/losses.h"

namespace opfit {
namespace {

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2128; --quiet: #59636e; --rule: #dde2e8;
  --data: #0b62c4; --off: #b35900; --worst: #c4202b; --chosen: #fff3c4 }
@media (prefers-color-scheme: dark) { :root { --paper: #12161c; --ink: #e4e9ef; --quiet: #9aa5b1;
  --rule: #2c343e; --data: #62aaff; --off: #f0a94b; --worst: #ff7b7b; --chosen: #3d3512 } }
body { margin: 0 auto; padding: 16px 24px 48px; max-width: 1040px; background: var(--paper);
  color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { font-size: 22px; margin-bottom: 0 } h2 { font-size: 17px; margin: 32px 0 8px }
h1 + p { font-size: 18px; margin-top: 4px } h1 + p::first-letter { text-transform: uppercase } dt, th, small { color: var(--quiet) }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 4px 20px } dd { margin: 0 }
.wide { overflow-x: auto } svg, table { width: 100%; min-width: 720px }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: 3px 8px; border-bottom: 1px solid var(--rule); text-align: right;
  white-space: nowrap; font-weight: 400; vertical-align: top }
.op, .name { text-align: left } .name { white-space: normal; width: 100% } small { display: block }
tr:target { background: var(--chosen) } tr { scroll-margin-top: 40vh }
svg text { fill: var(--quiet); font-size: 12px; stroke: var(--paper); stroke-width: 3; paint-order: stroke }
svg path { fill: none; stroke: var(--rule) }
svg .rail { stroke-dasharray: 2 4; stroke: var(--quiet) }
svg .limit { stroke: var(--ink); stroke-dasharray: 6 4 }
svg .line { stroke: var(--data); opacity: .45 } svg .mark { stroke: var(--worst) }
svg .marked { fill: var(--worst) } circle { fill: var(--data); stroke: transparent; stroke-width: 4 }
circle.off { fill: var(--paper); stroke: var(--off); stroke-width: 1.5 }
circle:hover { stroke: var(--ink) }
</style>
)";

void open_table(std::ostream& out, std::string_view title, std::string_view first_heads) {
  out << fmt::format(R"(<h2>{}</h2><div class="wide"><table><tr>{})", title, first_heads)
      << R"(<th class="name">tensor<th class="op">operator<th>input SQNR)";
  for (const std::string_view head : kFigureTitles) out << "<th>" << head;
  out << '\n';
}

void write_cells(std::ostream& out, const ComparedTensor& row) {
  out << fmt::format(R"(<td class="name">{}<small>{}</small><td class="op">{}<td>{})",
                     xml_text(row.place.name), xml_text(note_on(row)), xml_text(row.place.op),
                     decibels(row.input_sqnr_db));
  for (const std::string& figure : figures_of(row)) out << "<td>" << figure;
  out << '\n';
}

void write_table(std::ostream& out, std::string_view title,
                 const std::vector<const ComparedTensor*>& rows) {
  if (rows.empty()) return;
  open_table(out, title, "");
  for (const ComparedTensor* row : rows) write_cells(out << "<tr>", *row);
  out << "</table></div>\n";
}

void write_plots(std::ostream& out, const ComparisonReport& report) {
  const std::optional<Emulation>& emulation = report.comparison.emulation;
  out << "<h2>SQNR by layer</h2><small>Higher is closer. A point links to its row."
      << (emulation && emulation->target_layers < emulation->layers
              ? " A hollow one is a layer on the fallback."
              : "")
      << R"(</small><div class="wide">)";
  write_sqnr_plot(out, report);
  out << R"(</div><h2>Largest error by layer</h2><small>In each tensor's own units.</small>)"
      << R"(<div class="wide">)";
  write_error_plot(out, report.comparison);
  out << "</div>\n";
}

void write_layers(std::ostream& out, const Comparison& comparison) {
  open_table(out, "Layers", "<th>#");
  for (std::size_t index = 0; index < comparison.layers.size(); ++index)
    write_cells(out << fmt::format(R"(<tr id="row-{0}"><td>{0})", index), comparison.layers[index]);
  out << "</table></div>\n";
}

void list_unmatched(std::ostream& out, std::string_view title, const Unmatched& unmatched) {
  if (unmatched.tensors.empty()) return;
  out << "<h2>" << title << "</h2><ul>\n";
  for (const TensorPlace& place : unmatched.tensors)
    out << fmt::format("<li>{} ({})\n", xml_text(place.name), xml_text(place.op));
  out << "</ul>\n";
}

}  // namespace

void write_comparison_html(std::ostream& out, const ComparisonReport& report) {
  const Comparison& comparison = report.comparison;
  out << kHead
      << fmt::format("<title>{0}</title></head><body><main>\n<h1>{0}</h1><p>{1}.</p><dl>\n",
                     xml_text(title_of(comparison)), verdict_of(comparison));
  for (const Statement& statement : statements_of(report))
    out << fmt::format("<dt>{}<dd>{}\n", statement.label, xml_text(statement.text));
  out << fmt::format("</dl><small>{}</small>\n", xml_text(remarks_of(report)));
  if (!comparison.layers.empty()) write_plots(out, report);
  std::vector<const ComparedTensor*> outputs;
  outputs.reserve(comparison.outputs.size());
  for (const ComparedTensor& row : comparison.outputs) outputs.push_back(&row);
  write_table(out, "Outputs", outputs);
  write_table(out, "Where SQNR drops most", largest_drops(comparison, kShownDrops));
  if (!comparison.layers.empty()) write_layers(out, comparison);
  list_unmatched(out, "Only in the model", comparison.only_in_model);
  list_unmatched(out, "Only in the reference", comparison.only_in_reference);
  out << "</main></body></html>\n";
}

}  // namespace opfit
