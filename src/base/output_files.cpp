#include "base/output_files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <system_error>
#include <utility>

#include "base/error.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

const char* hint_for(int cause) {
  switch (cause) {
    case ENOSPC:
    case EDQUOT:
      return "Free some space, or choose another place.";
    case EFBIG:
      return "Raise the limit on a file's size (ulimit -f), or choose another place.";
    case EACCES:
    case EPERM:
    case EROFS:
      return "Check the permissions of the file and its folder, or choose another place.";
    default:
      return "Check the path, or choose another.";
  }
}

[[noreturn]] void throw_unwritable(const fs::path& path, int cause) {
  throw Error("cannot write there: " + std::generic_category().message(cause), path.string(),
              hint_for(cause));
}

void write_and_close(std::ofstream& stream, const fs::path& shown_as, const FileWriter& write) {
  if (!stream) throw_unwritable(shown_as, errno);
  write(stream);
  stream.close();
  if (!stream) throw_unwritable(shown_as, errno);
}

// A rename asks only for the folder's permission, and would replace a file that is read-only.
void require_replaceable(const fs::path& file) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(file, ignored);
  if (fs::is_directory(status)) throw_unwritable(file, EISDIR);
  if (fs::is_regular_file(status) && ::access(file.c_str(), W_OK) != 0)
    throw_unwritable(file, errno);
}

// As far as this user and this file system allow.
void copy_ownership(const fs::path& from, const fs::path& to) {
  struct stat earlier{};
  if (::lstat(from.c_str(), &earlier) != 0 || !S_ISREG(earlier.st_mode)) return;
  [[maybe_unused]] const bool is_copied =
      ::chown(to.c_str(), earlier.st_uid, earlier.st_gid) == 0 ||
      ::chown(to.c_str(), ::geteuid(), earlier.st_gid) == 0;
  ::chmod(to.c_str(), earlier.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
}

fs::path staged_file(const fs::path& staging, std::size_t index) {
  return staging / std::to_string(index);
}

struct Move {
  fs::path from;
  fs::path to;
  fs::path shown_as;
};

void move_all_or_none(const std::vector<Move>& moves) {
  for (std::size_t done = 0; done < moves.size(); ++done) {
    if (::rename(moves[done].from.c_str(), moves[done].to.c_str()) == 0) continue;
    const int cause = errno;
    for (std::size_t index = done; index-- > 0;)
      ::rename(moves[index].to.c_str(), moves[index].from.c_str());
    throw_unwritable(moves[done].shown_as, cause);
  }
}

// Empty if `path` leads to an open descriptor, whose file is not ours to replace.
std::optional<fs::path> end_of_links(const fs::path& path) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  fs::path at = path;
  for (int links = 0; fs::is_symlink(at, ignored); ++links) {
    if (links == kMostLinks) throw_unwritable(path, ELOOP);
    if (fs::canonical("." / at.parent_path(), ignored).native().starts_with("/proc/"))
      return std::nullopt;
    at = at.parent_path() / fs::read_symlink(at, ignored);
  }
  return at;
}

}  // namespace

OutputFolder::OutputFolder(fs::path folder) : folder_(std::move(folder)) {
  if (folder_.empty()) throw Error("the output's path is empty", "", "Name a folder with -o.");
  const Uninterrupted whole;
  create_folders();
  std::string staging = (folder_ / ".opfit-XXXXXX").string();
  if (::mkdtemp(staging.data()) == nullptr) throw_unwritable(folder_, errno);
  staging_ = staging;
  staged_.add(staging_);
}

void OutputFolder::create_folders() {
  fs::path at;
  for (const fs::path& part : folder_) {
    at /= part;
    std::error_code failure;
    if (fs::exists(at, failure)) continue;
    if (fs::create_directory(at, failure)) created_.add(at);
    if (failure) throw_unwritable(folder_, failure.value());
  }
}

fs::path OutputFolder::add(const std::string& name, const FileWriter& write) {
  const fs::path file = folder_ / name;
  fs::path staged = staged_file(staging_, names_.size());
  require_replaceable(file);
  std::ofstream stream;
  {
    const Uninterrupted whole;
    staged_.add(staged);
    stream.open(staged, std::ios::binary);
  }
  write_and_close(stream, file, write);
  copy_ownership(file, staged);
  names_.push_back(name);
  return staged;
}

void OutputFolder::commit() {
  std::vector<Move> moves;
  std::vector<fs::path> replaced;
  for (std::size_t index = 0; index < names_.size(); ++index) {
    const fs::path file = folder_ / names_[index];
    const fs::path staged = staged_file(staging_, index);
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(file, ignored);
    // Set aside, so that it can come back if a later move fails.
    if (index + 1 < names_.size() && fs::exists(status) && !fs::is_directory(status))
      moves.push_back({file, replaced.emplace_back(staged.native() + ".old"), file});
    moves.push_back({staged, file, file});
  }
  const Uninterrupted whole;
  move_all_or_none(moves);
  for (fs::path& file : replaced) staged_.add(std::move(file));
  names_.clear();
  created_.keep();
}

void write_file(const fs::path& path, const FileWriter& write) {
  std::error_code ignored;
  const std::optional<fs::path> file = end_of_links(path);
  if (!file || fs::is_other(*file, ignored)) {
    std::ofstream stream(path, std::ios::binary | std::ios::app);
    return write_and_close(stream, path, write);
  }
  if (!file->has_filename()) throw_unwritable(path, EISDIR);
  std::optional<OutputFolder> folder;
  try {
    folder.emplace(file->has_parent_path() ? file->parent_path() : ".");
  } catch (const Error& error) {
    throw Error(error.what(), path.string(), error.hint());
  }
  folder->add(file->filename().string(), write);
  folder->commit();
}

}  // namespace opfit
