// What keeps SIGINT, SIGTERM and SIGHUP from leaving work half done.
#pragma once

#include <filesystem>
#include <vector>

namespace opfit {

// From now on, those signals remove all TemporaryPaths before they end the process. One that is
// being ignored, as under nohup, stays so. It is for a program to call, and not for a library.
void clean_up_on_interrupt();

// While one exists, an interrupt waits. They may nest.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();
};

// Files and empty folders that destruction or an interrupt removes, the newest first.
class TemporaryPaths {
 public:
  TemporaryPaths();
  TemporaryPaths(const TemporaryPaths&) = delete;
  TemporaryPaths& operator=(const TemporaryPaths&) = delete;
  ~TemporaryPaths();

  // Make the path and add it under one Uninterrupted.
  void add(std::filesystem::path path);
  void keep();

  // Safe in a signal handler.
  static void remove_all();

 private:
  void remove() const;

  std::vector<std::filesystem::path> paths_;
  TemporaryPaths* older_ = nullptr;
};

}  // namespace opfit
