#include "base/output_files.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>
#include <utility>

#include "base/error.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_unwritable(const fs::path& path, std::error_code cause) {
  throw Error("cannot write there: " + cause.message(), path.string(),
              "Check the path, its permissions and the free space, or choose another with -o.");
}

std::error_code last_error() { return {errno, std::generic_category()}; }

void write_stream(const fs::path& path, const fs::path& shown_as, const FileWriter& write) {
  std::ofstream stream(path, std::ios::binary);
  if (!stream) throw_unwritable(shown_as, last_error());
  write(stream);
  stream.close();
  if (!stream) throw_unwritable(shown_as, last_error());
}

}  // namespace

OutputFolder::OutputFolder(fs::path folder) : folder_(std::move(folder)) {
  std::error_code failure;
  for (fs::path at = folder_; at.has_relative_path() && !fs::exists(at, failure);
       at = at.parent_path()) {
    created_.push_back(at);
  }
  fs::create_directories(folder_, failure);
  std::string staging = (folder_ / ".opfit-XXXXXX").string();
  if (!failure && ::mkdtemp(staging.data()) == nullptr) failure = last_error();
  if (failure) {
    discard();
    throw_unwritable(folder_, failure);
  }
  staging_ = staging;
}

OutputFolder::~OutputFolder() { discard(); }

void OutputFolder::discard() noexcept {
  std::error_code ignored;
  if (!staging_.empty()) fs::remove_all(staging_, ignored);
  for (const fs::path& folder : created_) {
    if (fs::is_directory(fs::symlink_status(folder, ignored))) fs::remove(folder, ignored);
  }
}

void OutputFolder::add(const std::string& name, const FileWriter& write) {
  std::error_code ignored;
  if (fs::is_directory(folder_ / name, ignored)) {
    throw_unwritable(folder_ / name, std::make_error_code(std::errc::is_a_directory));
  }
  write_stream(staging_ / name, folder_ / name, write);
  names_.push_back(name);
}

void OutputFolder::commit() {
  for (const std::string& name : names_) {
    std::error_code failure;
    fs::rename(staging_ / name, folder_ / name, failure);
    if (failure) throw_unwritable(folder_ / name, failure);
  }
  names_.clear();
  created_.clear();
}

void write_file(const fs::path& path, const FileWriter& write) {
  std::error_code ignored;
  if (fs::is_other(path, ignored)) {
    write_stream(path, path, write);
    return;
  }
  if (!path.has_filename()) throw_unwritable(path, std::make_error_code(std::errc::is_a_directory));
  // Renaming onto a link would replace the link, not the file that it names.
  const fs::path file = fs::is_symlink(path, ignored) ? fs::weakly_canonical(path, ignored) : path;
  OutputFolder folder(file.has_parent_path() ? file.parent_path() : ".");
  folder.add(file.filename().string(), write);
  folder.commit();
}

}  // namespace opfit
