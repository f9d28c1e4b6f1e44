#include "core/base/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "core/base/output_file.h"

namespace opfit {
namespace {

bool is_still_named(int descriptor, const std::filesystem::path& file) {
  struct stat held{};
  struct stat named{};
  return ::fstat(descriptor, &held) == 0 && ::lstat(file.c_str(), &named) == 0 &&
         held.st_ino == named.st_ino;
}

// NFS locks only what is open for writing, which another user's file may not allow.
int open_lock_file(const std::filesystem::path& file) {
  constexpr int kFlags = O_CREAT | O_CLOEXEC | O_NOFOLLOW;
  const int descriptor = ::open(file.c_str(), O_RDWR | kFlags, DEFFILEMODE);
  if (descriptor >= 0 || errno != EACCES) return descriptor;
  return ::open(file.c_str(), O_RDONLY | kFlags, DEFFILEMODE);
}

}  // namespace

// Not a lock on the folder itself, which NFS refuses and `flock . opfit ...` already holds.
FolderLock::FolderLock(const std::filesystem::path& folder, const std::filesystem::path& shown_as) {
  const std::filesystem::path file = folder / ".opfit-lock";
  while (true) {
    descriptor_ = open_lock_file(file);
    if (descriptor_ < 0) throw_unwritable(shown_as, errno);
    if (::flock(descriptor_, LOCK_EX) != 0) {
      const int cause = errno;
      ::close(descriptor_);
      throw_unwritable(shown_as, cause);
    }
    if (is_still_named(descriptor_, file)) break;
    ::close(descriptor_);  // the holder that it waited for has removed the file
  }
  file_.emplace().add(file);
}

FolderLock::~FolderLock() {
  file_.reset();  // first, since the file may be another's once it is unlocked
  ::close(descriptor_);
}

}  // namespace opfit
