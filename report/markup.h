// Users' text, made safe for each format. Control characters and invalid UTF-8 are spelt out.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace opfit {

// Printable, and cut short where it would be longer than `most_bytes`.
std::string clipped(std::string_view text, std::size_t most_bytes);

// For an element or a quoted attribute.
std::string xml_text(std::string_view text);

}  // namespace opfit
