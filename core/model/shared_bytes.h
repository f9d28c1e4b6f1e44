#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/input_file.h"

namespace opfit {

// Bytes that several graphs may read: a mapped file, or weights that an edit made.
struct SharedBytes {
  std::shared_ptr<const void> owner;
  std::string_view bytes;
};

inline SharedBytes shared(std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  return {owner, *owner};
}

// A process may hold only some 65,000 mappings, and a plan may have more pieces: small ones are
// copied.
inline SharedBytes map_file(const std::filesystem::path& path) {
  constexpr std::size_t kMostCopiedBytes = 1 << 16;
  const auto file = std::make_shared<const MappedFile>(path);
  if (file->bytes().size() > kMostCopiedBytes) return {file, file->bytes()};
  return shared(std::string(file->bytes()));
}

}  // namespace opfit
