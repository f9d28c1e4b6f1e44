// The specs in target_specs/, parsed at build time by spec_compiler/.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "targets/document.h"

namespace opfit {

struct BuiltinSpec {
  // A Document, followed by its children. It holds no pointer, for the loader would have to
  // relocate those of every spec at every start.
  struct Part {
    Document::Form form;
    std::uint32_t children;
    std::uint32_t key_size;
    std::uint32_t text_size;
    std::uint32_t place_size;
  };

  std::string_view name;  // the file's, without its extension
  std::span<const Part> parts;
  std::string_view words;  // the key, text and place of each part in turn
};

std::span<const BuiltinSpec> builtin_specs();

}  // namespace opfit
