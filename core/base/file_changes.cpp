#include "core/base/file_changes.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <ranges>

#include "core/base/input_file.h"
#include "core/base/write_error.h"

namespace opfit {
namespace {

bool move_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  return ::rename(from.c_str(), to.c_str()) == 0;
}

// A second link keeps a file in its place until the new one comes. FAT has no such links.
bool back_up(const FileChange& change) {
  std::error_code ignored;
  const auto status = std::filesystem::symlink_status(change.place, ignored);
  if (!std::filesystem::exists(status) || std::filesystem::is_directory(status)) return true;
  if (!change.staged.empty() && ::link(change.place.c_str(), change.backup.c_str()) == 0)
    return true;
  return move_file(change.place, change.backup);
}

void undo(const FileChange& change) {
  if (is_taken(change.backup)) {
    move_file(change.backup, change.place);
  } else if (!change.staged.empty() && !is_taken(change.staged)) {
    move_file(change.place, change.staged);
  }
}

}  // namespace

void make_all_or_none(std::span<const FileChange> changes) {
  for (std::size_t done = 0; done < changes.size(); ++done) {
    const FileChange& change = changes[done];
    if (back_up(change) && (change.staged.empty() || move_file(change.staged, change.place)))
      continue;
    const int cause = errno;
    for (const FileChange& made : changes.first(done + 1) | std::views::reverse) undo(made);
    throw_unwritable(change.place, cause);
  }
}

}  // namespace opfit
