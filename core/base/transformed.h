#pragma once

#include <functional>
#include <iterator>
#include <type_traits>
#include <vector>

namespace opfit {

// What `make`, a function or a member, gives for each of `items`, in their order.
template <class Items, class Make>
auto transformed(const Items& items, const Make& make) {
  std::vector<std::remove_cvref_t<decltype(std::invoke(make, *std::begin(items)))>> results;
  results.reserve(std::size(items));
  for (const auto& item : items) results.push_back(std::invoke(make, item));
  return results;
}

}  // namespace opfit
