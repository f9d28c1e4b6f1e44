#include "core/base/read_log.h"

#include <sys/stat.h>

namespace opfit {
namespace {

thread_local ReadLog* newest_log = nullptr;

}  // namespace

ReadLog::ReadLog(Files earlier)
    : files_(std::move(earlier)), older_(std::exchange(newest_log, this)) {}

ReadLog::~ReadLog() { newest_log = older_; }

void ReadLog::add(const std::filesystem::path& file) {
  struct stat status{};
  if (newest_log != nullptr && ::stat(file.c_str(), &status) == 0)
    newest_log->files_.emplace(status.st_dev, status.st_ino);
}

bool ReadLog::contains(const std::filesystem::path& file) const {
  struct stat status{};
  return ::stat(file.c_str(), &status) == 0 && files_.contains({status.st_dev, status.st_ino});
}

}  // namespace opfit
