#pragma once

#include <filesystem>
#include <span>

namespace opfit {

// What happens to one name. The three paths are on one file system.
struct FileChange {
  std::filesystem::path place;
  std::filesystem::path staged;  // the file that goes there; empty to leave nothing there
  std::filesystem::path backup;  // takes the file that was there, if any
};

// Makes the changes in order. If one fails, it undoes those before, and throws.
void make_all_or_none(std::span<const FileChange> changes);

}  // namespace opfit
