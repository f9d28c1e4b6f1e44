#include "core/base/input_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/base/error.h"
#include "core/base/read_log.h"

namespace opfit {
namespace {

[[noreturn]] void throw_unreadable(const std::filesystem::path& path, const std::string& cause) {
  throw Error("cannot read the file: " + cause, path.string(), "Check the path.");
}

}  // namespace

MappedFile::MappedFile(const std::filesystem::path& path) {
  ReadLog::add(path);
  std::error_code failure;
  size_ = std::filesystem::file_size(path, failure);
  if (failure == std::errc::not_supported) {
    throw Error("cannot read the file: it is not a regular file", path.string(),
                "Save what a pipe or a device gives to a file first.");
  }
  if (failure) throw_unreadable(path, failure.message());
  if (size_ == 0) return;
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw_unreadable(path, std::generic_category().message(errno));
  address_ = ::mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const int cause = errno;
  ::close(descriptor);
  if (address_ == MAP_FAILED) throw_unreadable(path, std::generic_category().message(cause));
}

MappedFile::~MappedFile() {
  if (address_ != nullptr) ::munmap(address_, size_);
}

std::string read_file(const std::filesystem::path& path, std::size_t most_bytes) {
  ReadLog::add(path);
  std::error_code unreadable;
  const std::uintmax_t size = std::filesystem::file_size(path, unreadable);
  if (!unreadable && size > most_bytes) {
    throw Error(
        fmt::format("the file has {} bytes, and the limit for its kind is {}", size, most_bytes),
        path.string(), "Check that this is the file you meant.");
  }
  return std::string(MappedFile(path).bytes());
}

bool is_taken(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
}

bool stays_inside(const std::filesystem::path& relative) {
  const std::filesystem::path normal = relative.lexically_normal();
  return !normal.empty() && normal.is_relative() && *normal.begin() != "..";
}

bool links_stay_inside(const std::filesystem::path& owner, const std::filesystem::path& name) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path folder = fs::canonical("." / owner.parent_path(), ignored);
  const fs::path real = fs::weakly_canonical(folder / name, ignored);
  const auto holds = [&](const fs::path& parent) {
    return !parent.empty() && stays_inside(real.lexically_relative(parent));
  };
  return holds(folder) || holds(fs::canonical(owner, ignored).parent_path());
}

}  // namespace opfit
