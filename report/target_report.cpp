#include "report/target_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/query/explain.h"
#include "report/markup.h"
#include "report/terminal.h"
#include "report/wording.h"

namespace opfit {
namespace {

// Operators that a target treats alike.
struct OperatorRow {
  std::vector<std::string_view> ops;
  std::string runs;
  std::string rules;  // those that name them, or why they never run
};

OperatorRow row_for(const OperatorSupport& support, const Target& target) {
  const bool is_assumed = support.refusal.citation.basis == Basis::kAssumed;
  OperatorRow row{.runs =
                      fmt::format("{}{}", name_of(support.runs), is_assumed ? " (assumed)" : "")};
  std::vector<std::string_view> ids;
  if (support.runs == Runs::kNever) ids.emplace_back(support.refusal.id);
  for (const std::size_t index : support.rules) {
    if (!target.rules[index].ops.empty()) ids.emplace_back(target.rules[index].id);
  }
  row.rules = fmt::format("{}", fmt::join(ids, ", "));
  return row;
}

std::vector<OperatorRow> operator_table(const Target& target) {
  std::vector<OperatorRow> rows;
  const auto add = [&](std::string_view op, const OperatorSupport& support) {
    OperatorRow row = row_for(support, target);
    auto same = std::ranges::find_if(rows, [&](const OperatorRow& other) {
      return other.runs == row.runs && other.rules == row.rules;
    });
    if (same == rows.end()) same = rows.insert(same, std::move(row));
    same->ops.push_back(op);
  };
  for (const auto& [op, support] : target.ops) add(op, support);
  add("all others", target.unlisted);
  std::ranges::stable_sort(rows, {}, &OperatorRow::runs);
  return rows;
}

std::vector<std::pair<std::string_view, std::string>> heading_of(const Target& target) {
  std::vector<std::pair<std::string_view, std::string>> lines;
  if (target.fingerprint)
    lines.emplace_back("fingerprint", fmt::format("{:#018x}", *target.fingerprint));
  if (!target.fallback_target.empty()) lines.emplace_back("fallback", target.fallback_target);
  if (target.refusal_is_error)
    lines.emplace_back("a refusal", "is an error: the vendor's tools have no fallback");
  if (target.integer_type != DType::kUnknown) {
    lines.emplace_back("quantizes to", name_of(target.integer_type));
    lines.emplace_back("scales", target.scales == Scales::kPowerOfTwo ? "power_of_two" : "affine");
  }
  if (!target.compute_types.empty()) {
    std::vector<std::string_view> names;
    names.reserve(target.compute_types.size());
    for (const DType type : target.compute_types) names.push_back(name_of(type));
    lines.emplace_back("computes in", fmt::format("{}", fmt::join(names, ", ")));
  }
  if (target.casts_to != DType::kUnknown) lines.emplace_back("casts to", name_of(target.casts_to));
  if (!target.takes.empty()) lines.emplace_back("takes", target.takes);
  if (!target.next_step.empty()) lines.emplace_back("next step", target.next_step);
  return lines;
}

std::vector<std::pair<std::string_view, std::string>> terms_of(const Rule& rule) {
  std::vector<std::pair<std::string_view, std::string>> terms;
  if (rule.pattern) terms.emplace_back("match", rule.pattern->text);
  if (!rule.ops.empty()) terms.emplace_back("for", fmt::format("{}", fmt::join(rule.ops, ", ")));
  if (!rule.except.empty())
    terms.emplace_back("except", fmt::format("{}", fmt::join(rule.except, ", ")));
  if (rule.when != nullptr && rule.when->stage != query::Stage::kSpec)
    terms.emplace_back("when", with_values(rule.when));
  if (rule.check != nullptr) terms.emplace_back("check", with_values(rule.check));
  return terms;
}

void write_rules(std::ostream& out, std::string_view title, std::span<const Rule> rules) {
  if (!rules.empty()) out << '\n' << title << '\n';
  for (const Rule& rule : rules) {
    write_wrapped(out, "  ", rule.id);
    write_rule(out, rule);
  }
}

// Each parameter's value, with its source if it has one.
std::vector<std::pair<std::string_view, std::string>> parameters_of(const Target& target) {
  std::vector<std::pair<std::string_view, std::string>> lines;
  const std::span<const Figure> figures = figures_of(target.timing);
  for (const auto& [name, value] : target.params) {
    const auto figure = std::ranges::find(figures, name, &Figure::name);
    lines.emplace_back(name, figure != figures.end() ? cited(*figure) : to_string(value));
  }
  return lines;
}

std::vector<std::pair<std::string_view, std::string>> formulas_of(const Target& target) {
  if (!target.timing) return {};
  const Timing& timing = *target.timing;
  std::vector<std::pair<std::string_view, std::string>> lines{
      {"run", to_string(query::number(timing.run_ms))},
      {"launch", to_string(query::number(timing.launch_ms))}};
  if (timing.transfer != nullptr) lines.emplace_back("transfer", timing.transfer->text);
  for (const TimeFormula& formula : timing.layers) {
    std::vector<std::string> terms;
    if (!formula.ops.empty()) terms.push_back(fmt::format("for {}", fmt::join(formula.ops, ", ")));
    for (const auto& [key, term] : {std::pair{"when", formula.when},
                                    {"compute", formula.compute},
                                    {"fill", formula.fill},
                                    {"memory", formula.memory},
                                    {"overhead", formula.overhead}}) {
      if (term != nullptr) terms.push_back(fmt::format("{} {}", key, term->text));
    }
    lines.emplace_back(formula.name, fmt::format("{}", fmt::join(terms, "; ")));
  }
  return lines;
}

void write_markdown_rules(std::ostream& out, std::string_view title, std::span<const Rule> rules) {
  if (!rules.empty())
    out << "\n## " << title << "\n\n| Rule | Effect | Says | Terms | Source |\n|-|-|-|-|-|\n";
  for (const Rule& rule : rules) {
    std::vector<std::string> terms;
    for (const auto& [key, text] : terms_of(rule)) terms.push_back(fmt::format("{} {}", key, text));
    write_markdown_row(out, {rule.id, name_of(rule.effect), rule.says,
                             fmt::format("{}", fmt::join(terms, "; ")), cited(rule.citation)});
  }
}

}  // namespace

void write_rule(std::ostream& out, const Rule& rule) {
  write_wrapped(out, "      ", trimmed(fmt::format("{} ({})", rule.says, cited(rule.citation))));
  for (const auto& [key, text] : terms_of(rule))
    write_wrapped(out, fmt::format("      {:<7}", key), text);
  if (rule.effect != Effect::kRefuse) write_wrapped(out, "      effect ", name_of(rule.effect));
  if (!rule.hint.empty()) write_wrapped(out, "      try    ", rule.hint);
}

void write_target_list(std::ostream& out, std::span<const Target> targets) {
  std::size_t width = 0;
  for (const Target& target : targets) width = std::max(width, target.name.size());
  for (const Target& target : targets)
    out << fmt::format("{:<{}}  {}\n", target.name, width, target.description);
}

void write_target(std::ostream& out, const Target& target) {
  write_wrapped(out, "",
                target.description.empty() ? target.name : target.name + ": " + target.description);
  for (const auto& [key, text] : heading_of(target))
    write_wrapped(out, fmt::format("  {:<13}", key), text);
  if (!target.params.empty()) out << "\nParameters\n";
  for (const auto& [name, text] : parameters_of(target))
    write_wrapped(out, fmt::format("  {:<24} ", name), text);
  out << "\nOperators\n";
  for (const OperatorRow& row : operator_table(target)) {
    write_wrapped(
        out, fmt::format("  {:<16} ", row.runs),
        fmt::format("{}{}{}", fmt::join(row.ops, ", "), row.rules.empty() ? "" : ": ", row.rules));
  }
  if (!target.fusions.empty()) out << "\nPatterns\n";
  for (const FusionPattern& fusion : target.fusions) {
    write_wrapped(out, "  ", fmt::format("{} ({})", fusion.name, cited(fusion.citation)));
    write_wrapped(out, "      ", fusion.pattern.text);
  }
  write_rules(out, "Rules", target.rules);
  write_rules(out, "Partition rules", target.partition_rules);
  if (target.timing) out << "\nTime, in ms\n";
  for (const auto& [name, text] : formulas_of(target))
    write_wrapped(out, fmt::format("  {:<16} ", name), text);
}

void write_target_markdown(std::ostream& out, const Target& target) {
  out << "# " << markdown_text(target.name) << "\n\n"
      << markdown_text(target.description)
      << "\n\nGenerated by `opfit targets show --format markdown`.\n\n";
  for (const auto& [key, text] : heading_of(target))
    out << "- " << key << ": " << markdown_text(text) << '\n';
  out << "\n## Operators\n\n| Operators | Run | Rules that name them |\n|-|-|-|\n";
  for (const OperatorRow& row : operator_table(target)) {
    write_markdown_row(out, {fmt::format("{}", fmt::join(row.ops, ", ")), row.runs, row.rules});
  }
  if (!target.params.empty()) out << "\n## Parameters\n\n| Parameter | Value |\n|-|-|\n";
  for (const auto& [name, text] : parameters_of(target)) write_markdown_row(out, {name, text});
  if (!target.fusions.empty()) out << "\n## Patterns\n\n| Fusion | Pattern | Source |\n|-|-|-|\n";
  for (const FusionPattern& fusion : target.fusions)
    write_markdown_row(out, {fusion.name, fusion.pattern.text, cited(fusion.citation)});
  write_markdown_rules(out, "Rules", target.rules);
  write_markdown_rules(out, "Partition rules", target.partition_rules);
  if (target.timing) out << "\n## Time, in ms\n\n| Of | Formula |\n|-|-|\n";
  for (const auto& [name, text] : formulas_of(target)) write_markdown_row(out, {name, text});
}

}  // namespace opfit
