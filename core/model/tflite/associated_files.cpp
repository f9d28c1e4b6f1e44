#include "core/model/tflite/associated_files.h"

#include <algorithm>
#include <cstring>

#include "core/base/error.h"

namespace opfit::tflite {
namespace {

// The archive ends with a record that locates its directory, which has an entry for each file.
constexpr std::size_t kEndRecordBytes = 22;
constexpr std::size_t kDirectorySizeAt = 12;
constexpr std::size_t kDirectoryOffsetAt = 16;
constexpr std::size_t kEntryBytes = 46;
constexpr std::size_t kEntryLengthsAt = 28;
constexpr std::size_t kEntryOffsetAt = 42;

template <class T>
T number_at(std::string_view bytes, std::size_t at) {
  T number;
  std::memcpy(&number, &bytes[at], sizeof number);
  return number;
}

}  // namespace

AssociatedFiles::AssociatedFiles(std::string_view file) {
  const std::size_t tail = file.size() - std::min(file.size(), kEndRecordBytes + UINT16_MAX);
  const std::size_t found = file.substr(tail).rfind("PK\x05\x06");
  if (found == std::string_view::npos || tail + found + kEndRecordBytes > file.size()) return;
  const std::size_t end = tail + found;
  const auto directory_size = number_at<std::uint32_t>(file, end + kDirectorySizeAt);
  const auto directory_offset = number_at<std::uint32_t>(file, end + kDirectoryOffsetAt);
  if (directory_size > end) return;
  const std::size_t directory = end - directory_size;
  std::vector<std::size_t> fields{end + kDirectoryOffsetAt};
  std::uint32_t first = directory_offset;
  for (std::size_t at = directory; at < end;) {
    if (at + kEntryBytes > end || !file.substr(at).starts_with("PK\x01\x02")) return;
    fields.push_back(at + kEntryOffsetAt);
    first = std::min(first, number_at<std::uint32_t>(file, fields.back()));
    const auto length = [&](std::size_t index) -> std::size_t {
      return number_at<std::uint16_t>(file, at + kEntryLengthsAt + (2 * index));
    };
    at += kEntryBytes + length(0) + length(1) + length(2);
  }
  if (directory_offset - first > directory) return;
  const std::size_t start = directory - (directory_offset - first);
  if (!file.substr(start).starts_with("PK\x03\x04")) return;
  archive_ = file.substr(start);
  first_offset_ = first;
  for (const std::size_t field : fields) offset_fields_.push_back(field - start);
}

std::string AssociatedFiles::placed_after(std::size_t bytes) const {
  if (!archive_.empty() && bytes + archive_.size() > UINT32_MAX) {
    throw Error("the model's associated files cannot follow more than 4 GB", "",
                "Keep them beside the model, and remove them from it.");
  }
  std::string archive(archive_);
  for (const std::size_t field : offset_fields_) {
    const std::uint32_t moved = number_at<std::uint32_t>(archive, field) - first_offset_ + bytes;
    std::memcpy(&archive[field], &moved, sizeof moved);
  }
  return archive;
}

}  // namespace opfit::tflite
