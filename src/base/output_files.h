#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

namespace opfit {

using FileWriter = std::function<void(std::ostream&)>;

// Files that appear in a folder whole or not at all.
//
// Invariant: until commit(), the folder's own files are untouched, and destruction leaves the
// file system as it was found.
class OutputFolder {
 public:
  // Creates the folder if need be.
  explicit OutputFolder(std::filesystem::path folder);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  void add(const std::string& name, const FileWriter& write);
  // Moves the files into place, in the order in which they were added.
  void commit();

 private:
  void discard() noexcept;

  std::filesystem::path folder_;
  std::filesystem::path staging_;
  std::vector<std::filesystem::path> created_;
  std::vector<std::string> names_;
};

// One file, whole or not at all. A device or a pipe is written directly.
void write_file(const std::filesystem::path& path, const FileWriter& write);

}  // namespace opfit
