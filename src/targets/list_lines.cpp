#include "targets/list_lines.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace opfit {
namespace {

std::vector<std::string_view> split_at(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; at <= text.size(); at += parts.back().size() + 1) {
    parts.push_back(text.substr(at, text.find_first_of(separators, at) - at));
  }
  return parts;
}

// Blanks out all but the line ends from each `open` to its `close`.
std::string without(std::string text, std::string_view open, std::string_view close) {
  for (std::size_t at = 0; (at = text.find(open, at)) != std::string::npos;) {
    const std::size_t found = text.find(close, at);
    for (const std::size_t end = found == std::string::npos ? text.size() : found + close.size();
         at < end; ++at) {
      if (text[at] != '\n') text[at] = ' ';
    }
  }
  return text;
}

bool is_no(std::string_view answer) {
  return is_one_of(to_lower(trimmed(answer)),
                   {"no", "n", "false", "unsupported", "not supported", "✗", "❌"});
}

void add_words(std::string_view text, ListLine& line) {
  const std::string names = without(std::string(text), "(", ")");
  for (const std::string_view word : split_at(names, " \t\r,;")) {
    line.says_no = line.says_no || is_no(word);
    const bool has_letter =
        std::ranges::any_of(word, [](unsigned char letter) { return std::isalpha(letter) != 0; });
    if (has_letter && !is_no(word) &&
        !is_one_of(to_lower(word), {"yes", "y", "true", "supported", "operator", "op"})) {
      line.words.emplace_back(word);
    }
  }
}

// A note such as "3D is not supported" is about a limit, so only a whole cell can say no.
void read_row(std::string_view row, ListLine& line) {
  const std::vector<std::string_view> cells = split_at(row, "|");
  add_words(cells[1], line);
  for (const std::string_view cell : std::span(cells).subspan(2)) {
    line.says_no = line.says_no || is_no(cell);
    if (!trimmed(cell).empty())
      line.note += (line.note.empty() ? "" : "; ") + std::string(trimmed(cell));
  }
}

// Of "//", unless that is part of an address.
std::size_t comment_start(std::string_view text) {
  return text.starts_with("//") ? 0 : std::min(text.find(" //"), text.find("\t//"));
}

void read_plain(std::string_view text, ListLine& line) {
  text = text.substr(0, std::min(text.find('#'), comment_start(text)));
  line.note = trimmed(text.substr(std::min(text.find('('), text.size())));
  add_words(text, line);
  const std::string lower = to_lower(text);
  line.says_no = line.says_no || lower.find("not supported") != std::string::npos ||
                 lower.find("unsupported") != std::string::npos;
}

}  // namespace

std::vector<ListLine> read_list_lines(std::string_view list) {
  const std::string text = without(std::string(list), "<!--", "-->");
  const bool is_table = trimmed(text).starts_with('|') || text.find("\n|") != std::string::npos;
  std::vector<ListLine> lines;
  std::size_t number = 0;
  for (const std::string_view written : split_at(text, "\n")) {
    ListLine line{.number = ++number, .text = std::string(trimmed(written))};
    if (!is_table) read_plain(line.text, line);
    if (line.text.starts_with('|')) read_row(line.text, line);
    if (!line.words.empty() || line.says_no) lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace opfit
