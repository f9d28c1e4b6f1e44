#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace opfit {

// A file's bytes, mapped read-only: pages that nobody touches cost no memory.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return {static_cast<const char*>(address_), size_}; }

 private:
  void* address_ = nullptr;
  std::size_t size_ = 0;
};

// Throws if the file holds more than `most_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t most_bytes);

// Whether anything has that name, be it only a broken link.
bool is_taken(const std::filesystem::path& path);

// Whether `relative`, joined to any folder, names something inside that folder.
bool stays_inside(const std::filesystem::path& relative);

// Whether `name`, which the file `owner` gives, is in that file's folder once links are followed.
// The folder that the owner's own link leads to counts too, as in Hugging Face's cache.
bool links_stay_inside(const std::filesystem::path& owner, const std::filesystem::path& name);

}  // namespace opfit
