#include "core/query/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include "core/base/error.h"
#include "core/base/text.h"

namespace opfit::query {
namespace {

constexpr std::size_t kLongestSource = 4096;
constexpr int kDeepestNesting = 64;

bool is_name_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

}  // namespace

Lexer::Lexer(std::string_view source) : source_(source) {
  if (source.size() > kLongestSource) {
    throw Error(fmt::format("the expression is over {} characters long", kLongestSource), "",
                "Split it into several rules.");
  }
  next_ = scan(0);
}

Token Lexer::scan(std::size_t from) const {
  const std::string_view rest =
      source_.substr(std::min(source_.find_first_not_of(" \t\r\n", from), source_.size()));
  if (rest.empty()) return {Token::Kind::kEnd, rest};
  if (std::isdigit(static_cast<unsigned char>(rest[0])) != 0) {
    double value = 0;
    const char* end = std::from_chars(rest.data(), rest.data() + rest.size(), value).ptr;
    return {Token::Kind::kNumber, rest.substr(0, end - rest.data())};
  }
  if (is_name_letter(rest[0])) {
    const auto* const end = std::ranges::find_if_not(rest, is_name_letter);
    return {Token::Kind::kName, rest.substr(0, end - rest.begin())};
  }
  if (rest[0] == '\'' || rest[0] == '"') {
    const std::size_t close = rest.find(rest[0], 1);
    if (close == std::string_view::npos) throw Error(fmt::format("{} has no closing quote", rest));
    return {Token::Kind::kText, rest.substr(0, close + 1)};
  }
  const bool is_pair =
      is_one_of(rest.substr(0, 2), {"<=", ">=", "==", "!=", "~=", "->", "&&", "||"});
  return {Token::Kind::kSymbol, rest.substr(0, is_pair ? 2 : 1)};
}

Token Lexer::take() {
  taken_ = position() + next_.text.size();
  return std::exchange(next_, scan(taken_));
}

bool Lexer::accept(std::string_view word) {
  if (next_.text != word) return false;
  take();
  return true;
}

void Lexer::expect(std::string_view word) {
  if (!accept(word)) fail_expecting(fmt::format("'{}'", word));
}

std::string_view Lexer::expect_name() {
  if (next_.kind != Token::Kind::kName) fail_expecting("a name");
  return take().text;
}

void Lexer::expect_end() const {
  if (next_.kind != Token::Kind::kEnd) fail_expecting("an operator or the end");
}

void Lexer::fail_expecting(std::string_view wanted) const {
  const std::string found =
      next_.kind == Token::Kind::kEnd ? "the end" : fmt::format("'{}'", next_.text);
  std::string hint;
  for (const auto& [wrong, right] :
       {std::pair{"=", "=="}, {"&&", "and"}, {"||", "or"}, {"!", "not"}}) {
    if (next_.text == wrong) hint = fmt::format("Did you mean '{}'?", right);
  }
  throw Error(fmt::format("expected {} but found {} in '{}'", wanted, found, source_), "", hint);
}

std::string Lexer::text_since(std::size_t start) const {
  std::string text(source_.substr(start, std::max(taken_, start) - start));
  std::ranges::replace(text, '\n', ' ');
  return text;
}

Lexer::Nesting::Nesting(Lexer& lexer) : lexer_(lexer) {
  if (++lexer.depth_ > kDeepestNesting) {
    throw Error(fmt::format("brackets nest over {} deep", kDeepestNesting));
  }
}

}  // namespace opfit::query
