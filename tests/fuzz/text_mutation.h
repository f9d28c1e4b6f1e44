// Most changes to the bytes of ONNX text only break its syntax. These keep it, and so reach
// inference and folding.
#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace opfit {

class TextMutation {
 public:
  TextMutation(std::string text, unsigned seed) : text_(std::move(text)), random_(seed) {}

  std::string apply() && {
    switch (random_() % 8) {
      case 0:
        replace_one(words_where(is_name), any_of(words_where(is_name)));
        break;
      case 1:
        replace_one(words_where(is_type), any_of(kTypes));
        break;
      case 2:
        replace_one(lists('[', ']'), any_of(kShapes));
        break;
      case 3:
        replace_one(lists('{', '}'), any_of(kShapes));
        break;
      case 4:
        resize_a_list();
        break;
      default:
        replace_one(words_where(is_number), any_of(kNumbers));
    }
    return std::move(text_);
  }

 private:
  using Parts = std::vector<std::string_view>;

  // clang-format off
  static constexpr auto kNumbers = std::to_array<std::string_view>({
      "0", "0", "1", "-1", "2", "-2", "3", "4", "6", "-7", "9", "11", "13", "18", "65", "1073741824",
      "2147483648", "-2147483649", "36028797018963967", "9223372036854775807",
      "-9223372036854775808"});
  static constexpr auto kTypes = std::to_array<std::string_view>({
      "float", "double", "float16", "int64", "int32", "int8", "uint8", "uint64", "int4", "bool",
      "string"});
  static constexpr auto kShapes = std::to_array<std::string_view>({
      "", "0", "1", "N", "1,1", "2,0", "1,2,1", "1,1,2,2", "1,N,2,1,2"});
  // clang-format on

  static bool is_in_a_word(unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == '.';
  }
  static bool is_number(std::string_view word) {
    return word[0] == '-' || std::isdigit(static_cast<unsigned char>(word[0])) != 0;
  }
  static bool is_type(std::string_view word) { return std::ranges::count(kTypes, word) > 0; }
  static bool is_name(std::string_view word) { return !is_number(word) && !is_type(word); }

  Parts words_where(bool (*is_wanted)(std::string_view)) const {
    Parts words;
    for (auto at = text_.begin();
         (at = std::find_if(at, text_.end(), is_in_a_word)) != text_.end();) {
      const std::string_view word(at, std::find_if_not(at, text_.end(), is_in_a_word));
      if (is_wanted(word)) words.push_back(word);
      at += std::ssize(word);
    }
    return words;
  }

  // What the innermost brackets of one kind hold.
  Parts lists(char open, char close) const {
    Parts contents;
    for (std::size_t end = 0; (end = text_.find(close, end + 1)) != std::string::npos;) {
      const std::size_t start = text_.find_last_of(std::string{open, close}, end - 1);
      if (start == std::string::npos || text_[start] != open) continue;
      contents.push_back(std::string_view(text_).substr(start + 1, end - start - 1));
    }
    return contents;
  }

  // Of inputs, outputs, extents or an attribute's values.
  void resize_a_list() {
    const std::string_view list = any_of(random_() % 2 == 0 ? lists('(', ')') : lists('[', ']'));
    if (list.empty()) return;
    const std::size_t comma = list.rfind(',');
    const std::string front(comma == std::string_view::npos ? "" : list.substr(0, comma));
    const std::string longer = std::string(list) + "," + std::string(list.substr(comma + 1));
    replace_one({list}, any_of(Parts{front, longer, front + R"(,"")"}));
  }

  template <class Choices>
  std::string_view any_of(const Choices& choices) {
    return choices.empty() ? std::string_view() : choices[random_() % choices.size()];
  }

  void replace_one(const Parts& places, std::string_view replacement) {
    if (places.empty()) return;
    const std::string_view place = any_of(places);
    text_.replace(place.data() - text_.data(), place.size(), std::string(replacement));
  }

  std::string text_;
  std::minstd_rand random_;
};

}  // namespace opfit
