#include "core/analysis/einsum_macs.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace opfit {
namespace {

// By letter. The axes of an ellipsis count down from -1, from its end, as they broadcast.
using Extents = std::map<int, double>;

std::optional<Extents> extents_of(std::string_view term, const Type& operand) {
  const std::optional<Shape> shape = operand.shape();
  if (!shape) return std::nullopt;
  const std::size_t ellipsis = term.find("...");
  std::vector<int> letters(term.begin(), term.end());
  std::erase(letters, '.');
  if (ellipsis <= letters.size()) {
    for (int axis = -1; letters.size() < shape->size(); --axis)
      letters.insert(letters.begin() + static_cast<std::ptrdiff_t>(ellipsis), axis);
  }
  if (letters.size() != shape->size()) return std::nullopt;
  Extents extents;
  for (std::size_t axis = 0; axis < letters.size(); ++axis)
    extents[letters[axis]] = static_cast<double>((*shape)[axis]);
  return extents;
}

// For each letter, where the equation last needs it. An implicit result has those that occur once.
std::map<int, std::size_t> last_uses(const std::string& equation) {
  const bool is_implicit = equation.find("->") == std::string::npos;
  std::map<int, std::size_t> last;
  for (std::size_t at = 0; at < equation.size(); ++at) {
    const bool is_first = !last.contains(equation[at]);
    last[equation[at]] = is_implicit && is_first ? equation.size() : at;
  }
  return last;
}

}  // namespace

std::optional<double> einsum_macs(std::string_view equation, std::span<const Type> operands) {
  if (operands.size() < 2) return 0;
  std::string text(equation);
  std::erase(text, ' ');
  const std::map<int, std::size_t> last = last_uses(text);
  Extents held;
  double total = 0;
  std::size_t start = 0;
  for (const Type& operand : operands) {
    if (start > text.size()) return std::nullopt;
    const std::size_t end = std::min(text.find_first_of(",-", start), text.size());
    const auto own = extents_of(std::string_view(text).substr(start, end - start), operand);
    if (!own) return std::nullopt;
    for (const auto& [letter, extent] : *own) held[letter] = std::max(held[letter], extent);
    double steps = 1;
    for (const auto& [letter, extent] : held) steps *= extent;
    if (start > 0) {
      total += steps;
      std::erase_if(held, [&](const auto& one) {
        return last.contains(one.first) && last.at(one.first) < end;
      });
    }
    start = end + 1;
  }
  return total;
}

}  // namespace opfit
