#include "targets/list_lines.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <ranges>
#include <set>
#include <span>

#include "core/base/text.h"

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

using Cells = std::vector<std::string_view>;

// In lower case, and without emphasis or quotes.
std::string bare(std::string_view answer) {
  std::string text = to_lower(answer);
  std::erase_if(text, [](char letter) {
    return std::string_view("*_`\"").find(letter) != std::string_view::npos;
  });
  return std::string(trimmed(text));
}

bool is_yes(std::string_view answer) {
  return is_one_of(bare(answer), {"yes", "y", "true", "supported", "✓", "✔", "✔️", "✅",
                                  ":heavycheckmark:", ":whitecheckmark:"});
}

bool is_no(std::string_view answer) {
  return is_one_of(bare(answer), {"no", "n", "false", "unsupported", "not supported", "not yet",
                                  "planned", "✗", "✘", "❌", ":x:"});
}

// In a column of answers, as in "Yes, in 2D" or "Partly".
bool starts_with_yes(std::string_view cell) {
  const std::string_view first = split_at(trimmed(cell), " ,.;(<").front();
  return is_yes(first) || bare(first).starts_with("part");
}

bool speaks_of_no_support(std::string_view text) {
  const std::string lower = to_lower(text);
  return std::ranges::any_of(
      std::array{"not supported", "not yet supported", "unsupported"},
      [&](const char* phrase) { return lower.find(phrase) != std::string::npos; });
}

void add_words(std::string_view text, ListLine& line) {
  const std::string names = without(std::string(text), "(", ")");
  for (const std::string_view word : split_at(names, " \t\r,;\"")) {
    line.says_no = line.says_no || is_no(word);
    const bool has_letter =
        std::ranges::any_of(word, [](unsigned char letter) { return std::isalpha(letter) != 0; });
    if (has_letter && !is_no(word) && !is_yes(word) && !is_one_of(bare(word), {"operator", "op"}))
      line.words.emplace_back(word);
  }
}

// Between a row's bars.
Cells cells_of(std::string_view row) {
  row = trimmed(row).substr(1);
  if (row.ends_with('|')) row.remove_suffix(1);
  return split_at(row, "|");
}

bool is_row(std::string_view line) { return trimmed(line).starts_with('|'); }

// The columns in which a table answers "yes" somewhere. There, all else counts as no.
std::set<std::size_t> columns_of_answers(std::span<const std::string_view> from_first_row) {
  std::set<std::size_t> columns;
  for (const std::string_view row : from_first_row | std::views::take_while(is_row)) {
    const Cells cells = cells_of(row);
    for (std::size_t column = 1; column < cells.size(); ++column) {
      // "Supported" is as often the heading of a column of limits.
      if (is_yes(cells[column]) && row.data() != from_first_row.front().data())
        columns.insert(column);
    }
  }
  return columns;
}

// A note such as "3D is not supported" is about a limit, so only a whole cell can say no.
void read_row(const std::set<std::size_t>& answers, ListLine& line) {
  const Cells cells = cells_of(line.text);
  add_words(cells[0], line);
  line.may_head_others = speaks_of_no_support(cells[0]);
  line.says_no = line.says_no || line.may_head_others;
  for (std::size_t column = 1; column < cells.size(); ++column) {
    const std::string_view cell = trimmed(cells[column]);
    line.says_no = line.says_no || is_no(without(std::string(cell), "(", ")")) ||
                   (answers.contains(column) && !starts_with_yes(cell));
    if (!cell.empty()) line.note += (line.note.empty() ? "" : "; ") + std::string(cell);
  }
}

// Of "//", unless that is part of an address.
std::size_t comment_start(std::string_view text) {
  return text.starts_with("//") ? 0 : std::min(text.find(" //"), text.find("\t//"));
}

void read_plain(ListLine& line) {
  std::string_view text = line.text;
  text = text.substr(0, std::min(text.find('#'), comment_start(text)));
  line.note = trimmed(text.substr(std::min(text.find('('), text.size())));
  add_words(text, line);
  line.may_head_others = speaks_of_no_support(text);
  line.says_no = line.says_no || line.may_head_others;
}

bool is_heading(std::string_view text) {
  return text.starts_with('#') || text.starts_with("//") || text.starts_with("**") ||
         text.ends_with(':');
}

}  // namespace

std::vector<ListLine> read_list_lines(std::string_view list) {
  const std::string text = without(std::string(list), "<!--", "-->");
  const std::vector<std::string_view> written = split_at(text, "\n");
  const bool is_table = std::ranges::any_of(written, is_row);
  std::vector<ListLine> lines;
  std::set<std::size_t> answers;
  for (std::size_t at = 0; at < written.size(); ++at) {
    ListLine line{.number = at + 1, .text = std::string(trimmed(written[at]))};
    if (is_row(line.text)) {
      if (at == 0 || !is_row(written[at - 1]))
        answers = columns_of_answers(std::span(written).subspan(at));
      read_row(answers, line);
    } else if (is_heading(line.text) && speaks_of_no_support(line.text)) {
      add_words(line.text, line);
      line.says_no = line.may_head_others = true;
    } else if (!is_table) {
      read_plain(line);
    }
    if (!line.words.empty() || line.may_head_others) lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace opfit
