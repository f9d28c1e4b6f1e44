// What a policy and the flags, together, ask to be checked.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "gate/policy.h"

namespace opfit {

// The command line's part, which wins over the policy's.
struct Request {
  std::vector<std::string> models;  // paths or patterns; empty for the policy's
  Settings settings;
};

// What kept a model, or a pattern, from being checked.
struct ModelError {
  std::string model;
  Error error;
};

struct ModelJob {
  struct OnTarget {
    const Target* target;
    Settings settings;
  };

  std::string path;
  std::vector<OnTarget> targets;
};

struct Jobs {
  std::string policy_file;
  bool is_whole_policy = false;           // no flag chooses other models, targets or sizes
  std::map<std::string, Target> targets;  // by reference; `models` point into it
  std::vector<ModelJob> models;
  std::vector<ModelError> errors;
  std::set<std::string> shared_places;  // of settings that also serve models which are left out
};

// Throws if there is nothing to check, or if a target or a rule is unknown.
Jobs plan_jobs(const Policy& policy, const Request& request);

}  // namespace opfit
