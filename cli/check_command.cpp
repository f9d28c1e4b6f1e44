#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "cli/commands.h"
#include "cli/report_outputs.h"
#include "cli/size_options.h"
#include "cli/standard_output.h"
#include "cli/strategy.h"
#include "core/base/input_file.h"
#include "core/base/text.h"
#include "gate/patterns.h"
#include "gate/policy_template.h"
#include "targets/catalog.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPolicyName = "opfit.yaml";
constexpr const char* kBaselineName = "opfit-baseline.json";

Request request_of(const CheckOptions& options) {
  Request request{options.models};
  Settings& settings = request.settings;
  for (const std::string& target : options.targets) settings.targets.push_back({target});
  if (!options.placement.empty()) settings.placement = strategy_named(options.placement);
  const InputSizes sizes = parse_sizes(options.sizes);
  if (!sizes.shapes.empty()) settings.shapes.push_back({{.shapes = sizes.shapes}});
  if (!sizes.dims.empty()) settings.dims.push_back({{.dims = sizes.dims}});
  for (const MetricNames& names : kMetrics) {
    const std::string flag(names.flag);
    if (!options.limits.contains(flag)) continue;
    try {
      settings.limits[names.metric] = parse_limit(names.metric, options.limits.at(flag));
    } catch (const Error& error) {
      throw error.within(flag);
    }
  }
  return request;
}

fs::path policy_in(const fs::path& folder) {
  const fs::path file = folder / kPolicyName;
  fs::path other = folder / "opfit.yml";
  if (!is_taken(other)) return is_taken(file) ? file : "";
  if (!is_taken(file)) return other;
  throw Error(fmt::format("there is a second policy, {}", other.string()), file.string(),
              "Remove one, or choose with --policy.");
}

// Here or above, as far as the repository's root: a check in a subfolder must not lose its policy.
fs::path default_policy() {
  std::vector<fs::path> folders(1);
  std::error_code failure;
  for (fs::path at = fs::current_path(failure); !is_taken(folders.back() / ".git");
       at = at.parent_path()) {
    if (!at.has_relative_path()) return policy_in("");
    folders.push_back(folders.back() / "..");
  }
  for (const fs::path& folder : folders) {
    if (fs::path file = policy_in(folder); !file.empty()) return file;
  }
  return {};
}

BaselineUse baseline_use(const CheckOptions& options, const Policy& policy) {
  if (!options.baseline.empty()) return {options.baseline, options.updates_baseline};
  if (!policy.baseline.empty()) return {policy.baseline, options.updates_baseline};
  const fs::path file = fs::path(policy.file).parent_path() / kBaselineName;
  return {options.updates_baseline || is_taken(file) ? file : "", options.updates_baseline};
}

void require_model(const std::string& pattern) {
  const auto is_file = [](const std::string& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
  };
  if (std::ranges::any_of(matching_files({}, pattern), is_file)) return;
  throw Error(fmt::format("'{}' matches no model", pattern), "",
              "Check the path. For the models in a folder, write 'FOLDER/*.onnx'.");
}

void write_policy(JobFiles& files, const CheckOptions& options, const Request& request,
                  std::ostream& out) {
  const std::string file = options.policy.empty() ? kPolicyName : options.policy;
  if (is_taken(file))
    throw Error("the file exists", file, "Edit it, or name another with --policy.");
  load_targets(options.targets);
  std::ranges::for_each(options.models, require_model);
  files.add(file, [&](std::ostream& stream) { stream << policy_template(file, request); });
  files.commit();
  out << printable(fmt::format("Wrote {}. {} run: opfit check{}", file,
                               options.targets.empty() ? "Name your targets in it, and" : "Now",
                               options.policy.empty() ? "" : " --policy " + shell_word(file)))
      << '\n';
}

}  // namespace

CheckOutcome check_command(JobFiles& files, const CheckOptions& options, std::ostream& out) {
  const Request request = request_of(options);
  if (options.writes_policy) {
    write_policy(files, options, request, out);
    return {};
  }
  const ReportOutputs outputs(options.report, true);
  const fs::path policy_file = options.policy.empty() ? default_policy() : fs::path(options.policy);
  const Policy policy = policy_file.empty() ? Policy() : read_policy(policy_file);
  const BaselineUse baseline = baseline_use(options, policy);
  const Gate gate(plan_jobs(policy, request), baseline);
  if (gate.has_baseline_update())
    files.update(baseline.file, [&](std::ostream& stream) { gate.write_updated_baseline(stream); });
  outputs.write(files, out, gate.assessments(), &gate);
  // Exit code 2 must mean that the baseline is as it was.
  if (gate.has_baseline_update()) finish_standard_output(out);
  files.commit();
  CheckOutcome outcome{gate.passed()};
  for (const ModelError& error : gate.errors()) outcome.errors.push_back(error.error);
  if (baseline.updates && !gate.has_baseline_update()) {
    outcome.errors.emplace_back("the baseline is left as it was", baseline.file.string(),
                                "Mend the errors above first.");
  }
  return outcome;
}

}  // namespace opfit
