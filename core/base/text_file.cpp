#include "core/base/text_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>

#include "core/base/error.h"
#include "core/base/input_file.h"
#include "core/base/text.h"

namespace opfit {
namespace {

[[noreturn]] void throw_not_text(const std::filesystem::path& path) {
  throw Error("the file is not text in UTF-8, or in UTF-16 with a byte-order mark", path.string(),
              "Check that this is the file you meant, and save it as UTF-8.");
}

// Windows PowerShell's > writes this.
bool is_utf16(std::string_view bytes) {
  return bytes.size() % 2 == 0 && (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"));
}

std::string from_utf16(std::string_view bytes, const std::filesystem::path& path) {
  const std::size_t high = bytes.starts_with('\xff') ? 1 : 0;
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  std::u16string units;
  for (std::size_t at = 0; at < bytes.size(); at += 2)
    units += static_cast<char16_t>(byte(at + high) << 8U | byte(at + 1 - high));
  try {
    return boost::locale::conv::utf_to_utf<char>(units, boost::locale::conv::stop);
  } catch (const boost::locale::conv::conversion_error&) {
    throw_not_text(path);
  }
}

void unify_line_ends(std::string& text) {
  std::size_t size = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[size++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(size);
}

constexpr auto kWideBlanks = std::to_array<std::string_view>(
    {"\u00a0", "\u2002", "\u2003", "\u2007", "\u2009", "\u202f", "\u3000"});
constexpr auto kZeroWidths =
    std::to_array<std::string_view>({"\u200b", "\u200e", "\u2060", "\ufeff"});

struct UnseenRun {
  std::size_t bytes = 0;
  std::size_t blanks = 0;
};

UnseenRun unseen_run_at(std::string_view text) {
  const auto length_among = [](std::span<const std::string_view> kinds, std::string_view rest) {
    const auto found =
        std::ranges::find_if(kinds, [&](std::string_view kind) { return rest.starts_with(kind); });
    return found == kinds.end() ? 0 : found->size();
  };
  UnseenRun run;
  while (run.bytes < text.size() && static_cast<unsigned char>(text[run.bytes]) > 0x7f) {
    const std::size_t blank = length_among(kWideBlanks, text.substr(run.bytes));
    const std::size_t length = blank + length_among(kZeroWidths, text.substr(run.bytes));
    if (length == 0) break;
    run.bytes += length;
    run.blanks += blank > 0 ? 1 : 0;
  }
  return run;
}

// Of the quoted text that `text` starts with, which ends with its line at the latest.
std::size_t quoted_length(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == text[0] || text[at] == '\n') return at + 1;
    if (text[0] == '"' && text[at] == '\\') ++at;
  }
  return text.size();
}

// Web pages indent and space their examples with characters that look like a blank, or like
// nothing. One between two letters or in quotes may be part of a name, and stays.
std::string with_plain_blanks(std::string_view text) {
  constexpr std::string_view kSeparators = " \t\n:,-[]{}#<>=!+*/%()\"'";
  const auto separates = [&](char letter) {
    return kSeparators.find(letter) != std::string_view::npos;
  };
  std::string plain;
  while (!text.empty()) {
    const bool starts_word = plain.empty() || separates(plain.back());
    const UnseenRun run = unseen_run_at(text);
    std::size_t length = std::max<std::size_t>(run.bytes, 1);
    if (text[0] == '"' || (text[0] == '\'' && starts_word)) length = quoted_length(text);
    if (run.bytes > 0 && (starts_word || length == text.size() || separates(text[length]))) {
      plain.append(run.blanks, ' ');
    } else {
      plain += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return plain;
}

void refuse_merge_conflict(std::string_view text, const std::filesystem::path& path) {
  const std::size_t at = text.starts_with("<<<<<<< ") ? 0 : text.find("\n<<<<<<< ");
  if (at == std::string_view::npos) return;
  const auto line = std::ranges::count(text.substr(0, at + 1), '\n') + 1;
  throw Error("the file holds a merge conflict", fmt::format("{}:{}", path.string(), line),
              "Resolve it, or restore the file.");
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path, std::size_t most_bytes) {
  std::string text = read_file(path, most_bytes);
  if (is_utf16(text)) text = from_utf16(text, path);
  if (text.find('\0') != std::string::npos) throw_not_text(path);
  text.erase(0, text.size() - without_byte_order_mark(text).size());
  unify_line_ends(text);
  refuse_merge_conflict(text, path);
  return with_plain_blanks(text);
}

}  // namespace opfit
