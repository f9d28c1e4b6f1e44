#include "cli/standard_output.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/base/error.h"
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

void finish_standard_output(std::ostream& out) {
  // A stream keeps no cause. Writing again what it still holds gives errno anew.
  const bool was_good = out.good();
  out.clear();
  if (out.flush() && was_good) return;
  const int cause = errno;
  throw Error("cannot write to standard output: " + std::generic_category().message(cause), "",
              cause == EPIPE ? "Its reader stopped before the end."
                             : "Check where it goes, and the free space there.");
}

}  // namespace opfit
