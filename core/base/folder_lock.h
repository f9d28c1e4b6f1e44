#pragma once

#include <filesystem>
#include <optional>

#include "core/base/interrupts.h"

namespace opfit {

// While one exists, any other for that folder waits, in whichever process. It leaves no file
// behind, and a process that is killed holds no lock.
class FolderLock {
 public:
  // A failure is placed at `shown_as`.
  FolderLock(const std::filesystem::path& folder, const std::filesystem::path& shown_as);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_ = -1;
  std::optional<TemporaryPaths> file_;
};

}  // namespace opfit
