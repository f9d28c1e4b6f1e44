#include "report/target_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/query/explain.h"
#include "base/text.h"
#include "report/terminal.h"
#include "report/wording.h"

namespace opfit {
namespace {

std::string fingerprint_of(const Target& target) {
  return target.fingerprint ? fmt::format("{:#018x}", *target.fingerprint) : "";
}

std::string coverage_of(const Rule& rule) {
  if (rule.pattern) return rule.pattern->text;
  if (!rule.ops.empty()) return fmt::format("{}", fmt::join(rule.ops, ", "));
  return rule.except.empty() ? "all" : fmt::format("all but {}", fmt::join(rule.except, ", "));
}

void write_rules(std::ostream& out, std::string_view title, std::span<const Rule> rules) {
  if (!rules.empty()) out << '\n' << title << '\n';
  for (const Rule& rule : rules) {
    write_wrapped(out, "  ", fmt::format("{} ({})", rule.id, cited(rule.citation)));
    if (!rule.says.empty()) write_wrapped(out, "      ", rule.says + ".");
    write_wrapped(out, "      for    ", coverage_of(rule));
    if (rule.when != nullptr && rule.when->stage != query::Stage::kSpec) {
      write_wrapped(out, "      when   ", query::with_values(rule.when));
    }
    if (rule.check != nullptr) write_wrapped(out, "      check  ", query::with_values(rule.check));
    if (rule.effect != Effect::kRefuse) write_wrapped(out, "      effect ", name_of(rule.effect));
  }
}

void write_operators(std::ostream& out, const Target& target) {
  out << "\nOperators\n";
  for (const Runs runs : {Runs::kAlone, Runs::kFused, Runs::kNever}) {
    std::vector<std::string> names;
    for (const auto& [op, support] : target.ops) {
      const bool is_assumed = support.refusal.citation.basis == Basis::kAssumed;
      if (support.runs == runs) names.push_back(op + (is_assumed ? " (assumed)" : ""));
    }
    if (runs == Runs::kNever) names.emplace_back("all that are not listed");
    if (!names.empty())
      write_wrapped(out, fmt::format("  {:<6} ", name_of(runs)),
                    fmt::format("{}", fmt::join(names, ", ")));
  }
}

}  // namespace

void write_target_list(std::ostream& out, std::span<const Target> targets) {
  std::size_t width = 0;
  for (const Target& target : targets) width = std::max(width, target.name.size());
  for (const Target& target : targets) {
    out << fmt::format("{:<{}}  {:<18}  {}\n", target.name, width, fingerprint_of(target),
                       target.description);
  }
}

void write_target(std::ostream& out, const Target& target) {
  write_wrapped(out, "",
                target.description.empty() ? target.name : target.name + ": " + target.description);
  if (target.fingerprint) write_wrapped(out, "  fingerprint  ", fingerprint_of(target));
  write_wrapped(out, "  fallback     ",
                target.refusal_is_error ? "none: a refusal is an error" : target.fallback);
  if (!target.takes.empty()) write_wrapped(out, "  takes        ", target.takes);
  if (!target.params.empty()) out << "\nParameters\n";
  for (const auto& [name, value] : target.params)
    write_wrapped(out, fmt::format("  {:<24} ", name), to_string(value));
  write_operators(out, target);
  if (!target.fusions.empty()) out << "\nPatterns\n";
  for (const FusionPattern& fusion : target.fusions) {
    write_wrapped(out, "  ", fmt::format("{} ({})", fusion.name, cited(fusion.citation)));
    write_wrapped(out, "      ", fusion.pattern.text);
  }
  write_rules(out, "Rules", target.rules);
  write_rules(out, "Partition rules", target.partition_rules);
}

}  // namespace opfit
