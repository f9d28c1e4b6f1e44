#include "core/base/standard_output.h"

#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.h"

namespace opfit {

bool means_standard_output(const std::string& path) {
  if (is_one_of(path, {"-", "/dev/stdout"})) return true;
  struct stat named{};
  struct stat ours{};
  // Any number of writers may share /dev/null.
  return ::stat(path.c_str(), &named) == 0 && !S_ISCHR(named.st_mode) &&
         ::fstat(STDOUT_FILENO, &ours) == 0 && named.st_dev == ours.st_dev &&
         named.st_ino == ours.st_ino;
}

}  // namespace opfit
