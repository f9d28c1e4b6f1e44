#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace opfit {

// Empty unless all of `text` is one number that fits.
template <class T>
std::optional<T> parse_integer(std::string_view text, int base = 10) {
  T value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (failure != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace opfit
