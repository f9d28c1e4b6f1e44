#include "gate/jobs.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "gate/checks.h"
#include "gate/patterns.h"
#include "inspector/builtin_rules.h"
#include "targets/catalog.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

void add_rule_ids(const Target& target, std::vector<std::string_view>& ids) {
  for (const Rule* rule : target.all_rules()) ids.emplace_back(rule->id);
  for (const auto& [op, support] : target.ops) ids.emplace_back(support.refusal.id);
  ids.emplace_back(target.unlisted.refusal.id);
}

class JobPlanner {
 public:
  JobPlanner(const Policy& policy, const Request& request) : policy_(policy), request_(request) {}

  Jobs run() && {
    if (request_.models.empty() && policy_.models.empty()) {
      throw Error("there is no model to check", policy_.file,
                  "Name one, or list them under 'models' in a policy, which `opfit check --init` "
                  "writes.");
    }
    load_named_targets();
    require_known_rules(policy_.settings);
    for (const Policy::Entry& entry : policy_.models) require_known_rules(entry.settings);

    std::vector<std::string> paths;
    for (const Policy::Entry& entry : policy_.models) {
      for (const std::string& path : files_of(entry)) {
        entries_[real_path(path)].push_back(&entry);
        if (request_.models.empty()) paths.push_back(path);
      }
    }
    for (const std::string& pattern : request_.models)
      std::ranges::move(expand({}, {pattern}), std::back_inserter(paths));
    for (const std::string& path : paths) {
      if (chosen_.insert(real_path(path)).second) jobs_.models.push_back(job_for(path));
    }
    note_shared_places();
    const Settings& flags = request_.settings;
    jobs_.policy_file = policy_.file;
    jobs_.is_whole_policy = request_.models.empty() && flags.targets.empty() &&
                            flags.shapes.empty() && flags.dims.empty();
    return std::move(jobs_);
  }

 private:
  std::vector<std::string> expand(const fs::path& folder, const Placed& pattern) {
    std::vector<std::string> paths = matching_files(folder, pattern.text);
    std::error_code ignored;
    // A misspelt path in a policy would otherwise keep its demands from the model that was meant.
    if (!pattern.place.empty() && paths.size() == 1 && !fs::exists(paths[0], ignored))
      paths.clear();
    if (!paths.empty()) return paths;
    jobs_.errors.push_back({(folder / pattern.text).string(),
                            Error(fmt::format("'{}' matches no model", pattern.text), pattern.place,
                                  pattern.place.empty() ? "Check the pattern."
                                                        : "Paths start at the policy's folder.")});
    return {};
  }

  std::vector<std::string> files_of(const Policy::Entry& entry) {
    std::vector<std::string> paths;
    for (const Placed& pattern : entry.patterns)
      std::ranges::move(expand(entry.folder, pattern), std::back_inserter(paths));
    return paths;
  }

  const Target& target_named(const Placed& reference) {
    const auto known = jobs_.targets.find(reference.text);
    if (known != jobs_.targets.end()) return known->second;
    try {
      return jobs_.targets.emplace(reference.text, load_target(reference.text)).first->second;
    } catch (const Error& error) {
      if (reference.place.empty()) throw;
      throw error.within(reference.place);
    }
  }

  std::vector<const Target*> targets_named(const std::vector<Placed>& references) {
    std::vector<const Target*> targets;
    for (const Placed& reference : references) {
      const bool is_all = to_lower(reference.text) == "all";
      for (const std::string& one : is_all ? builtin_target_names() : std::vector{reference.text})
        add_target({one, reference.place}, targets);
    }
    return targets;
  }

  // Reports and baselines tell targets apart by name alone.
  void add_target(const Placed& reference, std::vector<const Target*>& targets) {
    const Target& target = target_named(reference);
    std::error_code ignored;
    const bool is_spec = fs::is_regular_file(reference.text, ignored) &&
                         to_lower(fs::path(reference.text).extension().string()) != ".json";
    origins_[&target] = is_spec ? real_path(reference.text) : fs::path();
    const auto same = std::ranges::find(targets, target.name, &Target::name);
    if (same == targets.end()) return targets.push_back(&target);
    if (origins_[*same] == origins_[&target]) return;
    throw Error(fmt::format("two targets are named '{}'", target.name), reference.place,
                "Give each spec a name of its own.");
  }

  void load_named_targets() {
    targets_named(request_.settings.targets);
    targets_named(policy_.settings.targets);
    for (const Policy::Entry& entry : policy_.models) targets_named(entry.settings.targets);
  }

  std::vector<std::string_view> rule_ids() const {
    std::vector<std::string_view> ids = check_ids();
    for (const Rule& rule : builtin_rules()) ids.emplace_back(rule.id);
    for (const auto& [reference, target] : jobs_.targets) {
      add_rule_ids(target, ids);
      ids.insert(ids.end(), target.retired_rules.begin(), target.retired_rules.end());
    }
    return ids;
  }

  // A policy may be about a built-in target that only another run's -t names.
  void require_known_rules(const Settings& settings) {
    for (const Override& one : settings.overrides) {
      if (std::ranges::count(rule_ids(), one.id) > 0) continue;
      targets_named({{"all"}});
      if (std::ranges::count(rule_ids(), one.id) > 0) continue;
      throw Error(fmt::format("there is no rule '{}'", one.id), one.place,
                  did_you_mean(one.id, rule_ids()));
    }
  }

  std::vector<Placed> references_for(const std::vector<const Policy::Entry*>& entries) const {
    if (!request_.settings.targets.empty()) return request_.settings.targets;
    std::vector<Placed> own;
    for (const Policy::Entry* entry : entries)
      std::ranges::copy(entry->settings.targets, std::back_inserter(own));
    return own.empty() ? policy_.settings.targets : own;
  }

  bool is_about(const Policy::Entry& entry, const Target& target) {
    return entry.settings.targets.empty() ||
           std::ranges::count(targets_named(entry.settings.targets), target.name, &Target::name) >
               0;
  }

  ModelJob job_for(const std::string& path) {
    const std::vector<const Policy::Entry*>& entries = entries_[real_path(path)];
    ModelJob job{path};
    for (const Target* target : targets_named(references_for(entries))) {
      Settings settings = policy_.settings;
      for (const Policy::Entry* entry : entries) {
        if (is_about(*entry, *target)) settings.overlay(entry->settings);
      }
      settings.overlay(request_.settings);
      for (const auto& [metric, limit] : request_.settings.limits)
        settings.typed_limits.insert(metric);
      job.targets.push_back({target, std::move(settings)});
    }
    if (job.targets.empty()) {
      throw Error("there is no target to check it on", path,
                  "Name one with -t, or under 'targets' in the policy. `opfit targets list` shows "
                  "them.");
    }
    return job;
  }

  void note_shared_places() {
    const auto note = [&](const Settings& settings) {
      for (const SizeSet& set : settings.shapes) jobs_.shared_places.insert(set.place);
      for (const SizeSet& set : settings.dims) jobs_.shared_places.insert(set.place);
      for (const Override& one : settings.overrides) jobs_.shared_places.insert(one.place);
    };
    for (const auto& [path, entries] : entries_) {
      if (chosen_.contains(path)) continue;
      note(policy_.settings);
      for (const Policy::Entry* entry : entries) note(entry->settings);
    }
  }

  const Policy& policy_;
  const Request& request_;
  Jobs jobs_;
  std::map<fs::path, std::vector<const Policy::Entry*>> entries_;  // by each model's real path
  std::set<fs::path> chosen_;
  std::map<const Target*, fs::path> origins_;  // empty for one that is built in
};

}  // namespace

Jobs plan_jobs(const Policy& policy, const Request& request) {
  return JobPlanner(policy, request).run();
}

}  // namespace opfit
