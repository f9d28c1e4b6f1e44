// A fingerprint is a 64-bit number whose fields describe one build of a configurable device.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "targets/document.h"

namespace opfit {

// From "0x101000016010407", with or without its prefix, or from a name that ends in "_" and those
// 16 digits.
std::optional<std::uint64_t> parse_fingerprint(std::string_view text);

std::optional<std::uint64_t> listed_fingerprint(const Document& spec);

// The spec of that build, to merge into `family`. Empty unless the family's `decode` section
// recognises the fingerprint.
std::optional<Document> decode_fingerprint(const Document& family, std::uint64_t fingerprint);

}  // namespace opfit
