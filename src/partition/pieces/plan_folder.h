#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>

#include "base/output_files.h"
#include "partition/pieces/plan_file.h"

namespace opfit {

std::string piece_file_name(std::size_t index, bool on_target);

// A folder in which a new plan takes the place of an earlier one.
//
// Invariant: it replaces or removes only the earlier plan's files, if they are still as opfit wrote
// them, and none of the model's.
class PlanFolder {
 public:
  // Throws if the folder has a plan.json that is no plan.
  PlanFolder(const std::filesystem::path& folder,
             std::span<const std::filesystem::path> model_files);

  // Throws if another's file has that name.
  void add(const std::string& name, const FileWriter& write);
  // Records in `plan` what was added, and writes that too.
  void commit(PlanFile& plan);

 private:
  std::filesystem::path folder_;
  std::set<std::string> stale_;
  std::set<std::string> model_files_;  // those in the folder
  std::map<std::string, std::string> digests_;
  OutputFolder output_;
};

}  // namespace opfit
