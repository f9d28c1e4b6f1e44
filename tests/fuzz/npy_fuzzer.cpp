// Parses a .npy file, and checks that the array survives being written and read again.
#include <cstdlib>
#include <sstream>

#include "core/base/npy.h"
#include "fuzz/harness.h"

namespace opfit {
namespace {

// Not even an Error may escape.
bool survives_writing(const Tensor& array) noexcept {  // NOLINT(bugprone-exception-escape)
  std::ostringstream written;
  write_npy(written, array);
  const Tensor again = parse_npy(written.str());
  return again.type() == array.type() && again.shape() == array.shape() &&
         std::ranges::equal(again.bytes(), array.bytes());
}

void read_array(std::string_view bytes) {
  if (!survives_writing(parse_npy(bytes))) std::abort();
}

}  // namespace
}  // namespace opfit

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return opfit::feed(data, size, opfit::read_array);
}
