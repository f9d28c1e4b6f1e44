#pragma once

#include <string_view>

namespace opfit {

// A file of the repository, compiled in by opfit_embed().
struct EmbeddedFile {
  std::string_view name;  // without its folder and extension
  std::string_view text;
};

}  // namespace opfit
