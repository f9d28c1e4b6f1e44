#include "core/base/output_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/base/error.h"
#include "core/base/text.h"

namespace opfit {
namespace {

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

}  // namespace

bool means_standard_output(const std::string& path) {
  if (is_one_of(path, {"-", "/dev/stdout"})) return true;
  struct stat named{};
  struct stat ours{};
  // Any number of writers may share /dev/null.
  return ::stat(path.c_str(), &named) == 0 && !S_ISCHR(named.st_mode) &&
         ::fstat(STDOUT_FILENO, &ours) == 0 && named.st_dev == ours.st_dev &&
         named.st_ino == ours.st_ino;
}

void throw_unwritable(const std::filesystem::path& path, int cause) {
  throw Error("cannot write there: " + std::generic_category().message(cause), path.string(),
              hint_for(cause));
}

}  // namespace opfit
