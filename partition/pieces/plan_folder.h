#pragma once

#include <filesystem>
#include <string>

#include "core/base/job_files.h"
#include "core/model/graph.h"
#include "partition/pieces/plan_file.h"

namespace opfit {

std::string piece_file_name(std::size_t index, bool on_target, FileFormat format);

// A folder in which a new plan takes the place of an earlier one.
//
// Invariant: it replaces or removes only the earlier plan's files, if they are still as opfit wrote
// them and the job has not read them. At every instant plan.json is the earlier plan, the new one,
// or an unfinished one that lists the files of both.
class PlanFolder {
 public:
  // Throws if the folder has a plan.json that is no plan.
  PlanFolder(JobFiles& files, const std::filesystem::path& folder);

  // Throws if another's file has that name.
  void add(const std::string& name, const FileWriter& write);
  // Records in `plan` what was added, and writes that too.
  void commit(PlanFile& plan);

 private:
  JobFiles& files_;
  std::filesystem::path folder_;
  Digests earlier_;
  Digests added_;
};

}  // namespace opfit
