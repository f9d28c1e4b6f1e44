// Files that are named as in ONNX's test data: input_0.pb, output_1.npy.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace opfit {

struct NumberedFile {
  std::string role;  // "input" or "output"
  std::size_t index = 0;
  std::string kind;  // "pb" or "npy"

  std::string name() const;
  auto operator<=>(const NumberedFile&) const = default;
};

// In order. Empty if there is no such folder.
std::vector<NumberedFile> numbered_files(const std::filesystem::path& folder,
                                         std::string_view role);

}  // namespace opfit
