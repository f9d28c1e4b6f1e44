#include "partition/pieces/plan_folder.h"

#include <fmt/format.h>

#include <boost/hash2/xxhash.hpp>

#include "base/error.h"
#include "base/input_file.h"
#include "model/data_file.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMakeRoom = "Move it, or choose another folder with -o.";

PlanFile earlier_plan(const fs::path& folder) {
  try {
    return is_taken(folder / kPlanFileName) ? read_plan_file(folder / kPlanFileName) : PlanFile{};
  } catch (const Error& error) {
    throw Error(fmt::format("it would be overwritten, but {}", error.what()), error.where(),
                kMakeRoom);
  }
}

std::string digest_of(const fs::path& path) {
  const MappedFile file(path);
  boost::hash2::xxhash_64 hash;
  hash.update(file.bytes().data(), file.bytes().size());
  return fmt::format("{:016x}", hash.result());
}

std::set<std::string> untouched_files_in(const fs::path& folder) {
  const PlanFile plan = earlier_plan(folder);
  std::set<std::string> files;
  for (std::size_t index = 0; index < plan.subgraphs.size(); ++index) {
    const std::string piece = piece_file_name(index, plan.subgraphs[index].on_target);
    for (const std::string& name : {piece, DataFile(piece).name()}) {
      const auto written = plan.digests.find(name);
      std::error_code ignored;
      if (written != plan.digests.end() && fs::is_regular_file(folder / name, ignored) &&
          written->second == digest_of(folder / name)) {
        files.insert(name);
      }
    }
  }
  return files;
}

}  // namespace

std::string piece_file_name(std::size_t index, bool on_target) {
  return fmt::format("{:02}_{}.onnx", index, on_target ? "target" : "fallback");
}

PlanFolder::PlanFolder(const fs::path& folder, std::span<const fs::path> model_files)
    : folder_(folder), stale_(untouched_files_in(folder)), output_(folder) {
  std::error_code ignored;
  for (const fs::path& path : model_files) {
    const fs::path file = fs::canonical(path, ignored);
    if (!fs::equivalent(file.parent_path(), folder, ignored)) continue;
    model_files_.insert(file.filename());
    stale_.erase(file.filename());
  }
}

void PlanFolder::add(const std::string& name, const FileWriter& write) {
  if (stale_.erase(name) == 0 && is_taken(folder_ / name)) {
    throw Error(model_files_.contains(name)
                    ? "a piece would overwrite the model"
                    : "a piece would overwrite this file, which is not as opfit wrote it",
                (folder_ / name).string(), kMakeRoom);
  }
  digests_[name] = digest_of(output_.add(name, write));
}

void PlanFolder::commit(PlanFile& plan) {
  plan.digests = std::move(digests_);
  output_.add(kPlanFileName, [&](std::ostream& out) { write_plan_file(out, plan); });
  output_.commit();
  std::error_code ignored;
  for (const std::string& name : stale_) fs::remove(folder_ / name, ignored);
}

}  // namespace opfit
