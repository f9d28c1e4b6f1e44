#include "transform/convert/remarks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/base/transformed.h"

namespace opfit::conversion {

std::string Remark::placed_text() const {
  if (nodes.empty()) return text;
  return fmt::format("{}, at {}{}", text, describe(*nodes[0]),
                     nodes.size() > 1 ? fmt::format(" and {} more", nodes.size() - 1) : "");
}

void add_remark(Remarks& remarks, std::string text, const OriginPtr& node, std::string hint) {
  auto known = std::ranges::find(remarks, text, &Remark::text);
  if (known == remarks.end()) known = remarks.insert(known, {std::move(text), std::move(hint)});
  if (node != nullptr && (known->nodes.empty() || known->nodes.back() != node))
    known->nodes.push_back(node);
}

void refuse(const std::string& what, std::string hint) {
  throw Error::refusal(what, "", std::move(hint));
}

void require_no_obstacles(const Remarks& obstacles, std::string_view format) {
  if (obstacles.empty()) return;
  std::vector<std::string_view> hints;
  for (const Remark& obstacle : obstacles) {
    if (!obstacle.hint.empty() && std::ranges::count(hints, obstacle.hint) == 0)
      hints.emplace_back(obstacle.hint);
  }
  hints.emplace_back("Replace these in the source, or end the model before them with --outputs.");
  throw Error::refusal(fmt::format("{} has no counterpart for {}", format,
                                   fmt::join(transformed(obstacles, &Remark::placed_text), "; ")),
                       "", fmt::format("{}", fmt::join(hints, " ")));
}

}  // namespace opfit::conversion
