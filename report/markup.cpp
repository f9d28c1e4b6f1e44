#include "report/markup.h"

#include <array>

#include "core/base/text.h"

namespace opfit {

std::string clipped(std::string_view text, std::size_t most_bytes) {
  std::string shown = printable(text);
  if (shown.size() <= most_bytes) return shown;
  std::size_t end = most_bytes - 3;
  while ((shown[end] & 0xc0) == 0x80) --end;  // inside a character
  return shown.substr(0, end) + "...";
}

std::string xml_text(std::string_view text) {
  constexpr std::string_view kSpecials = "&<>\"";
  constexpr auto kEntities = std::to_array({"&amp;", "&lt;", "&gt;", "&quot;"});
  std::string safe;
  for (const char letter : printable(text)) {
    const std::size_t special = kSpecials.find(letter);
    safe += special == std::string_view::npos ? std::string_view(&letter, 1) : kEntities[special];
  }
  return safe;
}

}  // namespace opfit
