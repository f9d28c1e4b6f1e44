#include "api/access.h"
#include "core/base/text.h"

namespace opfit {

v1::Error::Error(const std::string& what, const std::string& hint)
    : std::runtime_error(what), hint_(std::make_shared<const std::string>(hint)) {}

v1::Error::~Error() = default;

const char* v1::Error::hint() const noexcept { return hint_->c_str(); }

v1::Error translated(const Error& error) {
  return v1::Error(printable(error.placed_message()), printable(trimmed(error.hint())));
}

}  // namespace opfit
