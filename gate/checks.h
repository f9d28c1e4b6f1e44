// Holds one Assessment to a policy's settings and a baseline. report/ does the wording.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gate/baseline.h"
#include "gate/policy.h"

namespace opfit {

// From the most urgent.
enum class Status : std::uint8_t { kFailed, kWarned, kWaived, kPassed };

struct Check {
  enum class Kind : std::uint8_t {
    kTrouble,      // `reason`, at `layer`
    kNoErrors,     // no trouble fails
    kUsesTarget,   // something runs on the target
    kLimit,        // `metric` is `seen`, against `limit`
    kOnTarget,     // `demand` is `seen` layers, and `layer` is one that is off the target
    kChange,       // `metric` is `seen`, and `was` in the baseline
    kUnquantized,  // the model is float, and the baseline has it quantized
    kRenamed,      // the baseline has this result under another file's name
    kNotRecorded,  // the baseline lacks this result
    kStale,        // the baseline has marks that are gone
  };

  Kind kind = Kind::kTrouble;
  std::string id;
  Status status = Status::kPassed;
  LayerId layer = kAbsent;
  const Reason* reason = nullptr;
  Metric metric = Metric::kSubgraphs;
  std::optional<double> seen;
  std::optional<double> limit;
  std::optional<double> was;
  std::string demand;
  std::optional<bool> is_new;    // empty if no baseline has a say, and for what passes
  std::string excuse;            // the policy's reason for another level
  const Cause* cause = nullptr;  // of the refusal that it is about
  bool is_cut_off = false;       // whether the assessment's cut takes `layer` away
  bool is_typed = false;         // whether the limit is from the command line
};

struct Judgement {
  std::vector<Check> checks;       // the most urgent first
  std::vector<LayerId> newly_off;  // those that the baseline has on the target, followers last
  std::size_t new_followers = 0;
  std::vector<Mark> gone;

  bool passed() const { return checks.empty() || checks.front().status != Status::kFailed; }
};

// `before` is null without a baseline, and has no figures if the baseline lacks this result.
Judgement hold_to(const Assessment& assessment, const Settings& settings, const Record* before,
                  bool is_renamed);

// Those that are no rule's.
std::vector<std::string_view> check_ids();

}  // namespace opfit
