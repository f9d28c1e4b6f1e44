#include "core/model/data_file.h"

namespace opfit {
namespace {

// Runtimes map a weight only if it starts a page.
std::size_t padding_after(std::size_t size) {
  constexpr std::size_t kPageBytes = 4096;
  return (kPageBytes - (size % kPageBytes)) % kPageBytes;
}

}  // namespace

std::size_t DataFile::append(std::string_view weights) {
  const std::size_t offset = size_;
  weights_.push_back(weights);
  size_ += weights.size() + padding_after(weights.size());
  return offset;
}

void DataFile::write(std::ostream& out) const {
  for (const std::string_view weights : weights_)
    out << weights << std::string(padding_after(weights.size()), '\0');
}

}  // namespace opfit
