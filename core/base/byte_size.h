#pragma once

#include <string_view>

namespace opfit {

// Whole bytes, from "512KiB", "1.5 MB", "512k", "2_000_000" or "0x80000". Only a unit with an 'i'
// is a power of 1024. Throws, naming the cause, on text that is no size or could be two.
double parse_byte_size(std::string_view text);

}  // namespace opfit
