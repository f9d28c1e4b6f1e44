// Labels and vocabularies travel in a zip archive that is appended to the model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace opfit::tflite {

class AssociatedFiles {
 public:
  AssociatedFiles() = default;
  // Those at the end of `file`, to which it refers; none unless a sound archive is there.
  explicit AssociatedFiles(std::string_view file);

  // The archive, to follow that many bytes. Throws if its offsets cannot reach so far.
  std::string placed_after(std::size_t bytes) const;

 private:
  std::string_view archive_;
  std::vector<std::size_t> offset_fields_;
  std::uint32_t first_offset_ = 0;  // what those fields say of the archive's first byte
};

}  // namespace opfit::tflite
