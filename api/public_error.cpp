#include "access.h"
#include "core/base/text.h"

namespace opfit::inline v1 {

Error::Error(const std::string& what, const std::string& hint)
    : std::runtime_error(what), hint_(std::make_shared<const std::string>(hint)) {}

Error::~Error() = default;

const char* Error::hint() const noexcept { return hint_->c_str(); }

void throw_translated(const inner::Error& error) {
  throw Error(printable(error.placed_message()), printable(trimmed(error.hint())));
}

}  // namespace opfit::inline v1
