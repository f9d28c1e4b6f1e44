#pragma once

#include <span>
#include <string_view>

namespace opfit {

// A file of target_specs/, compiled in.
struct BuiltinSpec {
  std::string_view name;  // the file's, without its extension
  std::string_view text;
};

std::span<const BuiltinSpec> builtin_specs();

}  // namespace opfit
