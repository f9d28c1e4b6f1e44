#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace opfit::query {

struct Token {
  enum class Kind : std::uint8_t { kEnd, kNumber, kText, kName, kSymbol };
  Kind kind = Kind::kEnd;
  std::string_view text;  // with its quotes, for kText
};

// Splits expressions and patterns into tokens. Every failure throws Error.
class Lexer {
 public:
  explicit Lexer(std::string_view source);

  const Token& peek() const { return next_; }
  Token take();
  // Takes the next token if it is this name or symbol.
  bool accept(std::string_view word);
  void expect(std::string_view word);
  std::string_view expect_name();
  void expect_end() const;
  [[noreturn]] void fail_expecting(std::string_view wanted) const;

  std::size_t position() const { return next_.text.data() - source_.data(); }
  // From `start` to the end of the last token taken.
  std::string text_since(std::size_t start) const;

  // Guards the parsers' recursion for as long as it lives.
  class Nesting {
   public:
    explicit Nesting(Lexer& lexer);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --lexer_.depth_; }

   private:
    Lexer& lexer_;
  };

 private:
  Token scan(std::size_t from) const;

  std::string_view source_;
  Token next_;
  std::size_t taken_ = 0;
  int depth_ = 0;
};

}  // namespace opfit::query
