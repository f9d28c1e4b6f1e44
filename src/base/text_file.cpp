#include "base/text_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

#include "base/error.h"
#include "base/input_file.h"
#include "base/text.h"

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

// Web pages indent and space their examples with these. One between two letters or between double
// quotes may be part of a name, and stays.
std::string without_no_break_spaces(std::string_view text) {
  constexpr std::string_view kNoBreak = "\xc2\xa0";
  constexpr std::string_view kSeparators = " \n:,-[]{}#<>=!+*/%()\"\xa0\xc2";
  const auto separates = [&](std::size_t at) {
    return at >= text.size() || kSeparators.find(text[at]) != std::string_view::npos;
  };
  std::string plain;
  bool is_quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_quoted && text.substr(at).starts_with(kNoBreak) &&
        (at == 0 || separates(at - 1) || separates(at + kNoBreak.size()))) {
      plain += ' ';
      ++at;
      continue;
    }
    plain += text[at];
    if (is_quoted && text[at] == '\\' && at + 1 < text.size()) {
      plain += text[++at];
    } else if (text[at] == '"' || text[at] == '\n') {
      is_quoted = !is_quoted && text[at] == '"';
    }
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
  return without_no_break_spaces(text);
}

}  // namespace opfit
