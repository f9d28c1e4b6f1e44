#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "base/interrupts.h"

namespace opfit {

using FileWriter = std::function<void(std::ostream&)>;

// Files that appear in a folder all together and whole, or not at all.
//
// Invariant: until commit() has succeeded, the folder's own files are as they were, and destruction
// or an interrupt leaves the file system as it was found.
class OutputFolder {
 public:
  // Creates the folder if need be.
  explicit OutputFolder(std::filesystem::path folder);

  // A file that this replaces passes on its permissions. A link is replaced, and not followed.
  // Returns where the file waits until the commit.
  std::filesystem::path add(const std::string& name, const FileWriter& write);
  // Moves the files into place, in the order in which they were added.
  void commit();

 private:
  void create_folders();

  std::filesystem::path folder_;
  std::filesystem::path staging_;
  std::vector<std::string> names_;
  TemporaryPaths created_;
  TemporaryPaths staged_;  // inside those, so removed before them
};

// One file, whole or not at all, at the end of any links. A device, a pipe or an open descriptor
// such as /dev/fd/3 is written directly.
void write_file(const std::filesystem::path& path, const FileWriter& write);

}  // namespace opfit
