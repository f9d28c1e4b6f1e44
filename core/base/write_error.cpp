#include "core/base/write_error.h"

#include <cerrno>
#include <system_error>

#include "core/base/error.h"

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

void throw_unwritable(const std::filesystem::path& path, int cause) {
  throw Error("cannot write there: " + std::generic_category().message(cause), path.string(),
              hint_for(cause));
}

}  // namespace opfit
