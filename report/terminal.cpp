#include "report/terminal.h"

#include <algorithm>
#include <cctype>
#include <string>

#include "core/base/text.h"

namespace opfit {
namespace {

// The first of `stops` from `at` on that a shell would not read as quoted, or the end.
std::size_t find_unquoted(std::string_view text, std::size_t at, std::string_view stops) {
  for (; at < text.size() && stops.find(text[at]) == std::string_view::npos; ++at) {
    if (text[at] == '\\') {
      ++at;
    } else if (text[at] == '\'') {
      const std::size_t closing = text.find('\'', at + 1);
      if (closing != std::string_view::npos) at = closing;
    }
  }
  return std::min(at, text.size());
}

bool starts_with_a_flag(std::string_view text) {
  const std::size_t name = text.find_first_not_of('-');
  return (name == 1 || name == 2) && std::isalpha(static_cast<unsigned char>(text[name])) != 0;
}

// The length of the flags at the start of `text`, each with the word that may be its value.
std::size_t length_of_flags(std::string_view text) {
  std::size_t end = 0;
  for (bool goes_on = true; goes_on;) {
    const bool is_flag = starts_with_a_flag(text.substr(end));
    end = find_unquoted(text, end, " ");
    goes_on = end < text.size() && (is_flag || starts_with_a_flag(text.substr(end + 1)));
    if (goes_on) ++end;
  }
  return end;
}

// The length of what must stay on one line: a word, a command in backticks, or a run of flags.
std::size_t unbreakable_length(std::string_view text) {
  if (starts_with_a_flag(text)) return length_of_flags(text);
  const std::size_t word = std::min(text.find(' '), text.size());
  const std::size_t opening = text.substr(0, word).find('`');
  if (opening == std::string_view::npos) return word;
  const std::size_t closing = find_unquoted(text, opening + 1, "`");
  return closing == text.size() ? word : std::min(text.find(' ', closing), text.size());
}

// As many whole parts as fit `room`, and at least one.
std::size_t line_length(std::string_view text, std::size_t room) {
  std::size_t end = unbreakable_length(text);
  while (end < text.size()) {
    const std::size_t next = end + 1 + unbreakable_length(text.substr(end + 1));
    if (next > room) break;
    end = next;
  }
  return end;
}

}  // namespace

void write_wrapped(std::ostream& out, std::string_view lead, std::string_view text) {
  constexpr std::size_t kWidth = 100;
  constexpr std::size_t kNarrowest = 40;
  std::string margin = printable(lead);
  const std::size_t room = std::max(kWidth - std::min(margin.size(), kWidth), kNarrowest);
  const std::string shown = printable(text);
  std::string_view rest = shown;
  do {
    const std::size_t end = line_length(rest, room);
    out << margin << rest.substr(0, end) << '\n';
    rest.remove_prefix(std::min(end + 1, rest.size()));
    margin.assign(margin.size(), ' ');
  } while (!rest.empty());
}

}  // namespace opfit
