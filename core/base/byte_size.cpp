#include "core/base/byte_size.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>

#include "core/base/error.h"
#include "core/base/text.h"

namespace opfit {
namespace {

// Up to here, a double tells each size from the next.
constexpr double kLargestSize = 0x1p53;

[[noreturn]] void refuse_size(
    std::string_view text, std::string_view cause,
    std::string hint = "Give bytes, or a size such as 512KiB, 2MB or 1.5 MiB.") {
  throw Error(fmt::format("'{}' {}", text, cause), "", std::move(hint));
}

// What is pasted from a data sheet has spaces that do not break.
std::string with_plain_spaces(std::string_view text) {
  std::string plain(text);
  for (const std::string_view space : {"\u00a0", "\u2009", "\u202f"}) {
    for (std::size_t at = 0; (at = plain.find(space, at)) != std::string::npos;)
      plain.replace(at, space.size(), " ");
  }
  return std::string(trimmed(plain));
}

// As in "2,000,000".
bool is_in_thousands(std::string_view number, char mark) {
  const std::size_t first = number.find(mark);
  if (first < 1 || first > 3 || number[0] == '0' || (number.size() - first) % 4 != 0) return false;
  for (std::size_t at = first; at < number.size(); ++at) {
    if ((number[at] == mark) != ((at - first) % 4 == 0)) return false;
  }
  return true;
}

// "1,500 MB" and "512.000" each mean two things, by the writer's country.
std::string without_marks(std::string_view text, std::string number, bool has_prefix) {
  std::erase(number, '_');
  for (const char mark : {' ', '\'', ','}) {
    const auto marks = std::ranges::count(number, mark);
    const bool may_be_decimal = mark == ',' && marks == 1 && has_prefix;
    if (!may_be_decimal && is_in_thousands(number, mark)) std::erase(number, mark);
  }
  if (number.find(',') != std::string::npos) {
    refuse_size(text, "has a comma, which may mark a fraction or thousands",
                "Write a fraction with a point, as in 1.5MB, and thousands with no mark.");
  }
  if (is_in_thousands(number, '.') && (!has_prefix || std::ranges::count(number, '.') > 1))
    refuse_size(text, "has a point that may mark thousands", "Write thousands with no mark.");
  return number;
}

double bytes_in_unit(std::string_view text, std::string_view unit) {
  constexpr std::string_view kPrefixLetters = "kmgt";
  const std::string lower = to_lower(unit);
  const std::size_t prefix = lower.empty() ? std::string::npos : kPrefixLetters.find(lower[0]);
  const std::size_t power = prefix == std::string::npos ? 0 : prefix + 1;
  const bool is_binary = power > 0 && lower.size() > 1 && lower[1] == 'i';
  const std::size_t start = (power > 0 ? 1 : 0) + (is_binary ? 1 : 0);
  const std::string name = lower.substr(start);
  // "mb" is bytes, typed in haste; who writes "Mb" has chosen the case.
  if (is_one_of(name, {"bit", "bits"}) || (unit.substr(start) == "b" && unit != lower)) {
    refuse_size(
        text, "is in bits",
        fmt::format("For bytes, write {}B. For bits, divide by 8 too.", unit.substr(0, start)));
  }
  if (!is_one_of(name, {"", "b", "byte", "bytes"}))
    refuse_size(text, fmt::format("is not a size: '{}' is no unit of bytes", unit));
  return std::pow(is_binary ? 1024 : 1000, power);
}

double decimal_size(std::string_view text, std::string_view plain) {
  const std::size_t digits = plain.find_last_of("0123456789") + 1;
  if (digits == 0) refuse_size(text, "is not a size");
  const double unit = bytes_in_unit(text, trimmed(plain.substr(digits)));
  const std::string number = without_marks(text, std::string(plain.substr(0, digits)), unit > 1);
  double amount = 0;
  const auto [end, failure] = std::from_chars(number.data(), number.data() + number.size(), amount);
  if (failure == std::errc::result_out_of_range) refuse_size(text, "is out of range");
  if (failure != std::errc{} || end != number.data() + number.size() || std::isnan(amount))
    refuse_size(text, "is not a size");
  if (std::signbit(amount)) refuse_size(text, "is negative");
  if (unit == 1 && amount != std::floor(amount))
    refuse_size(text, "is no whole number of bytes", "Add its unit, as in 1.5MB.");
  return std::round(amount * unit);
}

double hexadecimal_size(std::string_view text, std::string digits) {
  std::erase(digits, '_');
  std::uint64_t bytes = 0;
  const char* last = digits.data() + digits.size();
  const auto [end, failure] = std::from_chars(digits.data(), last, bytes, 16);
  if (failure != std::errc{} || end != last) refuse_size(text, "is not a size");
  return static_cast<double>(bytes);
}

}  // namespace

double parse_byte_size(std::string_view text) {
  const std::string plain = with_plain_spaces(text);
  const double bytes = to_lower(plain).starts_with("0x") ? hexadecimal_size(text, plain.substr(2))
                                                         : decimal_size(text, plain);
  if (bytes > kLargestSize) refuse_size(text, "is out of range");
  return bytes;
}

}  // namespace opfit
