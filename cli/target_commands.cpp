#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/standard_output.h"
#include "core/base/error.h"
#include "core/base/input_file.h"
#include "core/base/text.h"
#include "core/base/text_file.h"
#include "gate/spec_tests.h"
#include "report/formats.h"
#include "targets/catalog.h"
#include "targets/operator_list.h"

namespace opfit {

void list_targets_command(std::ostream& out) {
  write_text(out, target_list_view(load_targets({"all"})));
}

void show_target_command(const TargetOptions& options, std::ostream& out) {
  const Target target = load_target(options.target);
  if (options.format == "markdown") return write_markdown(out, target_page_view(target), 1);
  write_text(out, target_view(target));
}

void import_target_command(JobFiles& files, const TargetOptions& options, std::ostream& out) {
  constexpr std::size_t kMostBytes = 1 << 20;
  const std::filesystem::path list(options.target);
  const std::string spec = spec_from_operator_list(
      read_text_file(list, kMostBytes), options.name.empty() ? list.stem().string() : options.name,
      list.filename().string());
  if (options.output.empty() || means_standard_output(options.output)) {
    out << spec;
    return;
  }
  std::error_code ignored;
  if (std::filesystem::is_regular_file(options.output, ignored)) {
    throw Error("the file exists, and may hold a spec that you have refined", options.output,
                "Remove it, or choose another with -o.");
  }
  files.add(options.output, [&](std::ostream& file) { file << spec; });
  files.commit();
}

void explain_command(const ExplainOptions& options, std::ostream& out) {
  write_text(out, rule_view(options.rule, load_targets(options.targets)));
}

void validate_target_command(const std::string& file, std::ostream& out) {
  const Target target = load_spec(file);
  const bool has_tests = is_taken(tests_beside(file));
  const auto results = has_tests ? run_spec_tests(file) : std::vector<SpecTestResult>{};
  const auto runs = [](const auto& entry) { return entry.second.runs != Runs::kNever; };
  out << printable(
             fmt::format("{} is valid: {} has {}, {} and {}", file, target.name,
                         counted(std::ranges::count_if(target.ops, runs), "operator"),
                         counted(target.fusions.size(), "pattern"),
                         counted(target.rules.size() + target.partition_rules.size(), "rule")))
      << '\n';
  if (!has_tests) return;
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
