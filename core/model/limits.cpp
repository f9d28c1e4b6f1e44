#include "core/model/limits.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.h"

namespace opfit {
namespace {

constexpr int kDeepestBody = 16;
constexpr int kDeepestBracket = 48;

// The position of the quote that ends the string, or one at or past the end of the text.
std::size_t closing_quote(std::string_view text, std::size_t opening) {
  std::size_t at = opening + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return at;
}

}  // namespace

void require_node_count(std::size_t nodes) {
  if (nodes <= kMostNodes) return;
  throw Error::refusal(fmt::format("it has over {} nodes", kMostNodes), "",
                       "Cut the model, and inspect each part.");
}

void require_body_depth(int depth) {
  if (depth <= kDeepestBody) return;
  throw Error::refusal(fmt::format("its If, Loop and Scan bodies nest over {} deep", kDeepestBody),
                       "", "Export the model with less nested control flow.");
}

void require_shallow_text(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') at = closing_quote(text, at);
    if (letter == '#') at = std::min(text.find('\n', at), text.size());
    if (letter == ')' || letter == '}') depth = std::max(depth - 1, 0);
    if ((letter == '(' || letter == '{') && ++depth > kDeepestBracket) {
      throw Error::refusal(fmt::format("its brackets nest over {} deep", kDeepestBracket), "",
                           "Close the open ones, or nest fewer bodies and types.");
    }
  }
}

std::optional<std::string> excess_of(const Dims& dims) {
  if (std::ssize(dims) > kHighestRank) {
    return fmt::format("has {} axes, and the limit is {}", dims.size(), kHighestRank);
  }
  // Beside an empty or unknown axis, the others are still multiplied, as for strides.
  std::int64_t count = 1;
  for (const Dim& dim : dims) {
    const std::int64_t extent = std::max<std::int64_t>(dim.size.value_or(1), 1);
    if (__builtin_mul_overflow(count, extent, &count) || !element_count({&count, 1})) {
      return fmt::format("is {}, which is too many elements to count", to_string(dims));
    }
  }
  return std::nullopt;
}

}  // namespace opfit
