// A fuzzer's input must give a result or an Error. Any other exception, a sanitizer's report, a
// hang or a vast allocation is a finding.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/base/error.h"

namespace opfit {

template <class Reader>
int feed(const std::uint8_t* data, std::size_t size, const Reader& read) {
  try {
    read(std::string_view(reinterpret_cast<const char*>(data), size));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
  return 0;
}

}  // namespace opfit

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
