#include "report/markup.h"

#include "core/base/text.h"

namespace opfit {

std::string clipped(std::string_view text, std::size_t most_bytes) {
  std::string shown = printable(text);
  if (shown.size() <= most_bytes) return shown;
  std::size_t end = most_bytes - 3;
  while ((shown[end] & 0xc0) == 0x80) --end;  // inside a character
  return shown.substr(0, end) + "...";
}

std::string markdown_text(std::string_view text) {
  const std::string shown = printable(text);
  std::string safe;
  for (std::size_t at = 0; at < shown.size(); ++at) {
    const char letter = shown[at];
    const bool makes_link =
        shown.compare(at, 3, "://") == 0 ||
        (letter == '.' && at >= 3 && to_lower(shown.substr(at - 3, 3)) == "www");
    if (makes_link || std::string_view("\\|<>*_[]`&~$").find(letter) != std::string_view::npos)
      safe += '\\';
    safe += letter;
    // Mentions and mail addresses are found after escapes are undone; a word joiner hides them.
    if (letter == '@') safe += "&#8288;";
  }
  return safe;
}

void write_markdown_row(std::ostream& out, std::initializer_list<std::string_view> cells) {
  for (const std::string_view cell : cells) out << "| " << markdown_text(cell) << ' ';
  out << "|\n";
}

std::string xml_text(std::string_view text) {
  std::string safe;
  for (const char letter : printable(text)) {
    switch (letter) {
      case '&':
        safe += "&amp;";
        break;
      case '<':
        safe += "&lt;";
        break;
      case '>':
        safe += "&gt;";
        break;
      case '"':
        safe += "&quot;";
        break;
      default:
        safe += letter;
    }
  }
  return safe;
}

std::string dot_text(std::string_view text) {
  constexpr std::size_t kLongestLine = 200;
  std::string safe;
  for (const char letter : clipped(text, kLongestLine)) {
    if (letter == '"' || letter == '\\') safe += '\\';
    safe += letter;
    if (letter == '&') safe += "amp;";
  }
  return safe;
}

}  // namespace opfit
