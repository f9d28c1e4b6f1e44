// The specs in target_specs/, parsed at build time by spec_compiler/.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "targets/document.h"

namespace opfit {

struct BuiltinSpec {
  // A Document, followed by its children.
  struct Part {
    Document::Form form;
    std::size_t children;
    std::string_view key;
    std::string_view text;
    std::string_view place;
  };

  std::string_view name;  // the file's, without its extension
  std::span<const Part> parts;
};

std::span<const BuiltinSpec> builtin_specs();

}  // namespace opfit
