// Finds each result's record in a baseline, though its file has another name, or its sizes are now
// fixed in the file and were given by a flag, or the reverse.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "gate/baseline.h"

namespace opfit {

struct Pairing {
  std::map<RecordKey, RecordKey> recorded_as;    // for each result that has a record
  std::map<std::string, std::string> new_names;  // of models, by their names in the baseline
  std::vector<RecordKey> stale;                  // records that nothing asks for any more
};

// `run` holds this run's records. Models' paths start at `folder`. A run of a part of the policy
// cannot tell what the rest needs, so unless it `is_whole` only a file that is gone gives up its
// records.
Pairing pair_records(const Baseline& baseline, const Baseline& run,
                     const std::filesystem::path& folder, bool is_whole);

// `baseline` with the run's records in place of those that they were paired with, and without the
// stale ones. A renamed model's other records follow it.
Baseline updated(Baseline baseline, const Baseline& run, const Pairing& pairing);

}  // namespace opfit
