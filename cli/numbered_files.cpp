#include "cli/numbered_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/parse_integer.h"

namespace opfit {

std::string NumberedFile::name() const { return fmt::format("{}_{}.{}", role, index, kind); }

std::vector<NumberedFile> numbered_files(const std::filesystem::path& folder,
                                         std::string_view role) {
  std::vector<NumberedFile> files;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string stem = entry.path().stem();
    const auto index = parse_integer<std::size_t>(stem.substr(stem.rfind('_') + 1));
    for (const char* kind : {"npy", "pb"}) {
      const NumberedFile file{std::string(role), index.value_or(0), kind};
      if (file.name() == entry.path().filename()) files.push_back(file);
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace opfit
