#pragma once

#include <sys/types.h>

#include <filesystem>
#include <set>
#include <utility>

namespace opfit {

// The files that this thread has read since it was made. MappedFile adds them, so no reader can
// forget to. While a newer log exists, that one alone takes them.
class ReadLog {
 public:
  using Files = std::set<std::pair<dev_t, ino_t>>;

  explicit ReadLog(Files earlier = {});
  ReadLog(const ReadLog&) = delete;
  ReadLog& operator=(const ReadLog&) = delete;
  ~ReadLog();

  static void add(const std::filesystem::path& file);

  // By any path or link to it.
  bool contains(const std::filesystem::path& file) const;
  const Files& files() const { return files_; }

 private:
  Files files_;
  ReadLog* older_;
};

}  // namespace opfit
