#include "core/base/value_range.h"

#include <cmath>
#include <limits>

namespace opfit {

ValueRange range_of(const Tensor& tensor) {
  if (!is_computable(tensor.type())) return {};
  double least = std::numeric_limits<double>::infinity();
  double most = -least;
  ValueRange range;
  visit_type(tensor.type(), [&]<class T>(std::type_identity<T>) {
    using Widened = std::conditional_t<std::is_same_v<T, Bfloat16>, float, double>;
    for (const T element : tensor.values<T>()) {
      const auto value = double{static_cast<Widened>(element)};
      range.nans += std::isnan(value) ? 1 : 0;
      least = std::min(least, value);
      most = std::max(most, value);
    }
  });
  if (range.nans < tensor.size()) range.ends = {least, most};
  return range;
}

}  // namespace opfit
