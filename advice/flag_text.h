#pragma once

#include <string>
#include <string_view>

#include "core/base/text.h"

namespace opfit {

// A flag with its value, as a POSIX shell and then opfit read it back.
inline std::string flag_text(std::string_view flag, std::string_view value) {
  return std::string(flag) + (value.starts_with('-') ? "=" : " ") + shell_word(value);
}

}  // namespace opfit
