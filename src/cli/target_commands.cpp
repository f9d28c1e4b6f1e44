#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "gate/spec_tests.h"
#include "report/target_report.h"
#include "targets/catalog.h"

namespace opfit {

void list_targets_command(std::ostream& out) {
  std::vector<Target> targets;
  for (const std::string& name : builtin_target_names()) targets.push_back(load_target(name));
  write_target_list(out, targets);
}

void show_target_command(const std::string& target, std::ostream& out) {
  write_target(out, load_target(target));
}

void validate_target_command(const std::string& file, std::ostream& out) {
  const Target target = load_spec(file);
  const auto runs = [](const auto& entry) { return entry.second.runs != Runs::kNever; };
  out << printable(
             fmt::format("{} is valid: {} has {}, {} and {}", file, target.name,
                         counted(std::ranges::count_if(target.ops, runs), "operator"),
                         counted(target.fusions.size(), "pattern"),
                         counted(target.rules.size() + target.partition_rules.size(), "rule")))
      << '\n';
  std::error_code ignored;
  if (!std::filesystem::exists(tests_beside(file), ignored)) return;
  const std::vector<SpecTestResult> results = run_spec_tests(file);
  std::size_t failed = 0;
  for (const SpecTestResult& result : results) {
    if (result.failure.empty()) continue;
    ++failed;
    out << printable(fmt::format("{}: {}: {}", result.place, result.rule, result.failure)) << '\n';
  }
  if (failed > 0) {
    throw Error(fmt::format("{} of {} failed", failed, counted(results.size(), "test")),
                tests_beside(file).string(), "Mend the rule or its test.");
  }
  out << counted(results.size(), "test") << " passed\n";
}

}  // namespace opfit
