#include "core/analysis/size_text.h"

#include <algorithm>
#include <ranges>

#include "core/base/parse_integer.h"
#include "core/base/text.h"

namespace opfit {

std::optional<std::int64_t> parse_extent(std::string_view text) {
  const std::optional<std::int64_t> extent = parse_integer<std::int64_t>(trimmed(text));
  return extent && *extent >= 0 ? extent : std::nullopt;
}

std::optional<Shape> parse_shape(std::string_view written) {
  written = trimmed(written);
  const bool is_bracketed = (written.starts_with('[') && written.ends_with(']')) ||
                            (written.starts_with('(') && written.ends_with(')'));
  if (is_bracketed) written = written.substr(1, written.size() - 2);
  if (written.empty() && !is_bracketed) return std::nullopt;
  std::string text = to_lower(written);
  std::ranges::replace(text, 'x', ',');
  Shape shape;
  for (const auto part : std::views::split(text, ',')) {
    const std::optional<std::int64_t> extent = parse_extent({part.begin(), part.end()});
    if (!extent) return std::nullopt;
    shape.push_back(*extent);
  }
  return shape;
}

}  // namespace opfit
