#include "advice/agreement.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace opfit {
namespace {

// Elements are widened this many at a time, so that no second copy of a tensor is made.
constexpr std::int64_t kBlock = 1024;

struct Sums {
  double signal = 0;
  double other = 0;
  double product = 0;
  double noise = 0;
  double largest_error = 0;
  double largest_value = 0;
  std::int64_t unmatched = 0;
  std::int64_t differing = 0;  // besides those
  bool same_shape = true;
};

void widen(const Tensor& tensor, std::int64_t first, std::span<double> into) {
  visit_type(tensor.type(), [&]<class T>(std::type_identity<T>) {
    using Widened = std::conditional_t<std::is_same_v<T, Bfloat16>, float, double>;
    std::ranges::transform(tensor.values<T>().subspan(first, into.size()), into.begin(),
                           [](T element) { return double{static_cast<Widened>(element)}; });
  });
}

// Sums go in and out by value, so that they stay in registers.
Sums with_block(Sums sums, std::span<const double> reference, std::span<const double> other) {
  for (std::size_t index = 0; index < reference.size(); ++index) {
    const double x = reference[index];
    const double y = other[index];
    const double error = std::abs(x - y);
    if (!std::isfinite(error)) {
      sums.unmatched += x == y || (std::isnan(x) && std::isnan(y)) ? 0 : 1;
      continue;
    }
    sums.differing += error > 0 ? 1 : 0;
    sums.signal += x * x;
    sums.other += y * y;
    sums.product += x * y;
    sums.noise += error * error;
    sums.largest_error = std::max(sums.largest_error, error);
    sums.largest_value = std::max(sums.largest_value, std::abs(x));
  }
  return sums;
}

void add_elements(Sums& sums, const Tensor& reference, const Tensor& other) {
  if (!is_computable(reference.type()) || !is_computable(other.type())) {
    const bool is_same =
        reference.type() == other.type() && std::ranges::equal(reference.bytes(), other.bytes());
    sums.unmatched += is_same ? 0 : reference.size();
    return;
  }
  std::array<double, kBlock> x{};
  std::array<double, kBlock> y{};
  for (std::int64_t first = 0; first < reference.size(); first += kBlock) {
    const auto count = static_cast<std::size_t>(std::min(kBlock, reference.size() - first));
    widen(reference, first, {x.data(), count});
    widen(other, first, {y.data(), count});
    sums = with_block(sums, {x.data(), count}, {y.data(), count});
  }
}

bool is_shaped_alike(const Tensor& one, const Tensor& other) {
  if (one.is_sequence() != other.is_sequence() || one.is_nothing() != other.is_nothing())
    return false;
  return one.is_sequence() ? one.items().size() == other.items().size()
                           : one.shape() == other.shape();
}

void add(Sums& sums, const Tensor& reference, const Tensor& other) {
  if (!is_shaped_alike(reference, other)) {
    sums.same_shape = false;
  } else if (reference.is_sequence()) {
    for (std::size_t index = 0; index < reference.items().size(); ++index)
      add(sums, reference.items()[index], other.items()[index]);
  } else {
    add_elements(sums, reference, other);
  }
}

// Squares of float64 can overflow, and their ratio then says nothing.
double or_else(double figure, double otherwise) { return std::isnan(figure) ? otherwise : figure; }

}  // namespace

Agreement agreement(const Tensor& reference, const Tensor& other) {
  Sums sums;
  add(sums, reference, other);
  if (!sums.same_shape || sums.unmatched > 0)
    return {-kInfinity,
            0,
            kInfinity,
            sums.largest_value,
            sums.unmatched,
            sums.same_shape,
            sums.differing + sums.unmatched};
  if (sums.largest_error == 0) return {.largest_value = sums.largest_value};
  const double noise = std::max(sums.noise, std::numeric_limits<double>::denorm_min());
  const double cosine = sums.product / (std::sqrt(sums.signal) * std::sqrt(sums.other));
  return {.sqnr_db = or_else(10 * (std::log10(sums.signal) - std::log10(noise)), -kInfinity),
          .cosine = std::clamp(or_else(cosine, 0), -1.0, 1.0),
          .largest_error = sums.largest_error,
          .largest_value = sums.largest_value,
          .differing = sums.differing};
}

}  // namespace opfit
