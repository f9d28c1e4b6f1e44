#include "core/base/text.h"

#include <fmt/format.h>

#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace opfit {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = std::exchange(row[at], std::min({replaced, row[at] + 1, row[at - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = std::tolower(static_cast<unsigned char>(letter));
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

std::string_view nearest_word(std::string_view word, std::span<const std::string_view> candidates) {
  constexpr std::size_t kLongestWord = 256;
  const std::string wanted = to_lower(word.substr(0, kLongestWord));
  std::string_view nearest;
  std::pair<bool, std::size_t> best{true, std::string::npos};
  for (const std::string_view candidate : candidates) {
    const std::string lower = to_lower(candidate.substr(0, kLongestWord));
    // A long enough part of a name, such as "B4096", beats any misspelling.
    const bool is_part = wanted.size() >= 4 && lower.ends_with(wanted);
    const std::pair score{!is_part, edit_distance(wanted, lower)};
    if (score < best) {
      best = score;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string did_you_mean(std::string_view word, std::span<const std::string_view> candidates) {
  if (candidates.empty()) return {};
  return fmt::format("Did you mean '{}'?", nearest_word(word, candidates));
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; }))
    return std::string(text);
  // fmt's debug form also adds quotes, and escapes quotes and backslashes, which are harmless.
  const std::string debug = fmt::format("{:?}", text);
  std::string shown;
  for (std::size_t at = 1; at + 1 < debug.size(); ++at) {
    if (debug[at] == '\\' && (debug[at + 1] == '"' || debug[at + 1] == '\\')) ++at;
    shown += debug[at];
  }
  return shown;
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-./:=,+@").find(letter) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace opfit
