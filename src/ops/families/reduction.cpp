// Operators that sum up, in one way or another, along axes.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "ops/cast.h"
#include "ops/rearrange.h"
#include "ops/table.h"

namespace opfit::ops {
namespace {

enum class Reduction : std::uint8_t {
  kSum,
  kSumSquare,
  kL1,
  kProduct,
  kMean,
  kMax,
  kMin,
  // These are real numbers even for integers.
  kL2,
  kLogSum,
  kLogSumExp,
};

// Floats are summed in double, so that long rows lose nothing.
template <class T>
using Total = std::conditional_t<std::is_integral_v<T>, std::uint64_t, double>;

template <class T, class Term>
Total<T> sum_of(std::span<const T> row, Term term) {
  Total<T> total = 0;
  for (const T value : row) total += term(value);
  return total;
}

template <class T>
T extreme_of(std::span<const T> row, bool largest) {
  T best = row.front();
  for (const T value : row) {
    if (std::isnan(value) || (largest ? value > best : value < best)) best = value;
  }
  return best;
}

template <class T>
double log_sum_exp(std::span<const T> row) {
  const T peak = row.empty() ? T{} : extreme_of(row, true);
  if (std::isinf(peak)) return peak;
  return peak + std::log(sum_of(row, [peak](double value) { return std::exp(value - peak); }));
}

template <class T>
T mean_of(Total<T> total, std::size_t count) {
  if constexpr (std::is_integral_v<T>) {
    if (count == 0) fail("the mean of no integers is undefined");
    return static_cast<T>(total) / static_cast<T>(count);
  } else {
    return total / count;
  }
}

template <class T>
T reduced_row(Reduction reduction, std::span<const T> row) {
  const auto itself = [](Total<T> value) { return value; };
  const auto square = [](Total<T> value) { return value * value; };
  const auto magnitude = [](T value) { return value > 0 ? Total<T>(value) : 0 - Total<T>(value); };
  Total<T> product = 1;
  switch (reduction) {
    case Reduction::kSum:
      return sum_of(row, itself);
    case Reduction::kSumSquare:
      return sum_of(row, square);
    case Reduction::kL1:
      return sum_of(row, magnitude);
    case Reduction::kProduct:
      for (const T value : row) product *= value;
      return product;
    case Reduction::kMean:
      return mean_of<T>(sum_of(row, itself), row.size());
    case Reduction::kMax:
    case Reduction::kMin:
      return extreme_of(row, reduction == Reduction::kMax);
    case Reduction::kL2:
      return std::sqrt(sum_of(row, square));
    case Reduction::kLogSum:
      return std::log(sum_of(row, itself));
    case Reduction::kLogSumExp:
      break;
  }
  return log_sum_exp(row);
}

// The end of a type's range: what the largest or the smallest of no values is.
Tensor range_end(DType type, bool highest) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  if (is_float(type)) return cast(scalar(highest ? kInfinity : -kInfinity), type);
  if (!is_signed_integer(type)) return cast(scalar<std::int64_t>(highest ? -1 : 0), type);
  return cast(scalar<std::int64_t>((highest ? INT64_MAX : INT64_MIN) >> (64 - bit_width(type))),
              type);
}

// `axes` are sorted, and are kept with an extent of 1.
Tensor reduced(const Tensor& x, const Integers& axes, Reduction reduction) {
  Shape shape = x.shape();
  Integers kept = first_integers(x.rank());
  for (const std::int64_t axis : axes) {
    shape[axis] = 1;
    std::erase(kept, axis);
  }
  if (x.size() == 0 && (reduction == Reduction::kMax || reduction == Reduction::kMin)) {
    return expanded(range_end(x.type(), reduction == Reduction::kMin), shape);
  }
  const bool needs_reals = reduction >= Reduction::kL2 && !is_float(x.type());
  const Tensor moved = transposed(x, joined(kept, axes));
  const Tensor rows = needs_reals ? cast(moved, DType::kFloat64) : widened(moved);
  const std::int64_t length = volume(rows.shape(), std::ssize(kept), x.rank());
  Tensor y(rows.type(), shape);
  visit_wide(y.type(), [&]<class T>(std::type_identity<T>) {
    std::int64_t row = 0;
    for (T& value : y.mutable_values<T>()) {
      value = reduced_row(reduction, rows.values<T>().subspan(row++ * length, length));
    }
  });
  return cast(y, x.type());
}

template <Reduction kReduction>
Tensor reduce(const Call& call) {
  const Tensor& x = call.input(0);
  Integers axes = checked_axes(call.list("axes", 1).value_or(Integers{}), x.rank());
  if (axes.empty() && call.node.integer("noop_with_empty_axes", 0) == 0) {
    axes = first_integers(x.rank());
  }
  std::ranges::sort(axes);
  Tensor y = reduced(x, axes, kReduction);
  if (call.node.integer("keepdims", 1) != 0) return y;
  Shape shape;
  for (std::int64_t axis = 0; axis < x.rank(); ++axis) {
    if (!std::ranges::binary_search(axes, axis)) shape.push_back(x.shape()[axis]);
  }
  return y.reshaped(shape);
}

template <Reduction kReduction>
Tensor global_pool(const Call& call) {
  const Tensor& x = call.input(0);
  require_rank_from(x, 2, "the input");
  return reduced(x, extents(first_integers(x.rank()), 2, x.rank()), kReduction);
}

Tensor cumulative_sum(const Call& call) {
  const Tensor& x = call.input(0);
  const std::int64_t axis = checked_axis(integer_of(call.input(1), "axis"), x.rank());
  const bool exclusive = call.node.integer("exclusive", 0) != 0;
  const bool reverse = call.node.integer("reverse", 0) != 0;
  const std::int64_t length = x.shape()[axis];
  Tensor y = copy_of(widened(with_axis_moved(x, axis, x.rank() - 1)));
  visit_wide(y.type(), [&]<class T>(std::type_identity<T>) {
    for (std::int64_t first = 0; first < y.size(); first += length) {
      Wrapping<T> total = 0;
      for (std::int64_t i = 0; i < length; ++i) {
        T& value = y.mutable_values<T>()[first + (reverse ? length - 1 - i : i)];
        const Wrapping<T> before = std::exchange(total, total + value);
        value = exclusive ? before : total;
      }
    }
  });
  return with_axis_moved(cast(y, x.type()), x.rank() - 1, axis);
}

}  // namespace

void add_reduction_operators(Table& table) {
  using enum Reduction;
  table.add("ReduceSum", &reduce<kSum>);
  table.add("ReduceSumSquare", &reduce<kSumSquare>);
  table.add("ReduceL1", &reduce<kL1>);
  table.add("ReduceL2", &reduce<kL2>);
  table.add("ReduceProd", &reduce<kProduct>);
  table.add("ReduceMean", &reduce<kMean>);
  table.add("ReduceMax", &reduce<kMax>);
  table.add("ReduceMin", &reduce<kMin>);
  table.add("ReduceLogSum", &reduce<kLogSum>);
  table.add("ReduceLogSumExp", &reduce<kLogSumExp>);
  table.add("GlobalAveragePool", &global_pool<kMean>);
  table.add("GlobalMaxPool", &global_pool<kMax>);
  table.add("CumSum", cumulative_sum);
}

}  // namespace opfit::ops
