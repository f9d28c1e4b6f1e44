#pragma once

#include <algorithm>
#include <vector>

namespace opfit {

template <class T>
void sort_unique(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

}  // namespace opfit
