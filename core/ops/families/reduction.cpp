// Operators that sum up, in one way or another, along axes.
#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "core/ops/cast.h"
#include "core/ops/fold.h"
#include "core/ops/rearrange.h"
#include "core/ops/table.h"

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

// A tensor as [outer, length, inner], to be reduced along the middle axis.
template <class T>
struct Columns {
  const T* data;
  std::int64_t outer;
  std::int64_t length;
  std::int64_t inner;

  template <class Result, class Term, class Join>
  std::vector<Result> fold(Result identity, Term term, Join join) const {
    std::vector<Result> totals(outer * inner, identity);
    const T* from = data;
    for (Result* to = totals.data(); to != totals.data() + totals.size(); to += inner) {
      if (inner == 1) *to = folded(std::span(from, length), identity, term, join);
      for (std::int64_t row = 0; inner != 1 && row < length; ++row) {
        for (std::int64_t i = 0; i < inner; ++i) to[i] = join(to[i], term(from[(row * inner) + i]));
      }
      from += length * inner;
    }
    return totals;
  }

  // Of no values, it is the end of the wide type's range.
  template <bool kLargest>
  std::vector<T> extremes() const {
    using Limits = std::numeric_limits<T>;
    const T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
    const T lowest = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
    return fold(kLargest ? lowest : highest, std::identity{}, [](T best, T value) {
      const T better = (kLargest ? value > best : value < best) ? value : best;
      return std::isnan(value) ? value : better;
    });
  }
};

template <class T>
std::vector<Total<T>> totals_of(const Columns<T>& x, Reduction reduction) {
  const auto itself = [](Total<T> value) { return value; };
  const auto square = [](Total<T> value) { return value * value; };
  const auto magnitude = [](T value) { return value > 0 ? Total<T>(value) : 0 - Total<T>(value); };
  switch (reduction) {
    case Reduction::kSumSquare:
    case Reduction::kL2:
      return x.fold(Total<T>{}, square, std::plus<>{});
    case Reduction::kL1:
      return x.fold(Total<T>{}, magnitude, std::plus<>{});
    case Reduction::kProduct:
      return x.fold(Total<T>{1}, itself, std::multiplies<>{});
    default:
      return x.fold(Total<T>{}, itself, std::plus<>{});
  }
}

template <class T>
T finished(Total<T> total, Reduction reduction, std::int64_t count) {
  if (reduction == Reduction::kL2) return std::sqrt(total);
  if (reduction == Reduction::kLogSum) return std::log(total);
  if (reduction != Reduction::kMean) return total;
  if constexpr (std::is_integral_v<T>) {
    if (count == 0) fail("the mean of no integers is undefined");
    return static_cast<T>(total) / static_cast<T>(count);
  } else {
    return total / count;
  }
}

template <class T>
std::vector<T> log_sum_exp(const Columns<T>& x) {
  std::vector<T> peaks = x.template extremes<true>();
  for (std::int64_t at = 0; at < std::ssize(peaks); ++at) {
    if (std::isinf(peaks[at])) continue;
    const T* column = x.data + (at / x.inner * x.length * x.inner) + (at % x.inner);
    double total = 0;
    for (std::int64_t row = 0; row < x.length; ++row) {
      total += std::exp(static_cast<double>(column[row * x.inner]) - peaks[at]);
    }
    peaks[at] += std::log(total);
  }
  return peaks;
}

template <class T>
std::vector<T> reduced_columns(const Columns<T>& x, Reduction reduction) {
  if (reduction == Reduction::kMax) return x.template extremes<true>();
  if (reduction == Reduction::kMin) return x.template extremes<false>();
  if constexpr (std::is_floating_point_v<T>) {
    if (reduction == Reduction::kLogSumExp) return log_sum_exp(x);
  }
  std::vector<T> results(x.outer * x.inner);
  std::ranges::transform(totals_of(x, reduction), results.begin(),
                         [&](Total<T> total) { return finished<T>(total, reduction, x.length); });
  return results;
}

// The end of a type's range: what the largest or the smallest of no values is.
Tensor range_end(DType type, bool highest) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  if (is_float(type)) return cast(scalar(highest ? kInfinity : -kInfinity), type);
  if (!is_signed_integer(type)) return cast(scalar<std::int64_t>(highest ? -1 : 0), type);
  return cast(scalar<std::int64_t>((highest ? INT64_MAX : INT64_MIN) >> (64 - bit_width(type))),
              type);
}

DType working_type(DType type, Reduction reduction) {
  if (reduction >= Reduction::kL2 && !is_float(type)) return DType::kFloat64;
  // Floats hold every byte, and unlike int64 they are compared several at a time.
  const bool compares = reduction == Reduction::kMax || reduction == Reduction::kMin;
  if (compares && is_8_bit_integer(type)) return DType::kFloat32;
  return widened(Tensor(type, {})).type();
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
  // Axes that are not neighbours are first moved to the back.
  const std::int64_t count = std::ssize(axes);
  const bool are_neighbours = count != 0 && axes.back() - axes.front() + 1 == count;
  const std::int64_t first = are_neighbours ? axes.front() : std::ssize(kept);
  const Tensor moved = are_neighbours ? x : transposed(x, joined(kept, axes));
  Tensor y = cast(moved, working_type(x.type(), reduction));
  visit_wide(y.type(), [&]<class T>(std::type_identity<T>) {
    const Columns<T> columns{.data = y.values<T>().data(),
                             .outer = volume(y.shape(), 0, first),
                             .length = volume(y.shape(), first, first + count),
                             .inner = volume(y.shape(), first + count, y.rank())};
    y = Tensor::of(shape, reduced_columns(columns, reduction));
  });
  return cast(y, x.type());
}

template <Reduction kHow>
Tensor reduce(const Call& call) {
  const Tensor& x = call.input(0);
  Integers axes = checked_axes(call.list("axes", 1).value_or(Integers{}), x.rank());
  if (axes.empty() && call.node.integer("noop_with_empty_axes", 0) == 0) {
    axes = first_integers(x.rank());
  }
  std::ranges::sort(axes);
  Tensor y = reduced(x, axes, kHow);
  if (call.node.integer("keepdims", 1) != 0) return y;
  Shape shape;
  for (std::int64_t axis = 0; axis < x.rank(); ++axis) {
    if (!std::ranges::binary_search(axes, axis)) shape.push_back(x.shape()[axis]);
  }
  return y.reshaped(shape);
}

template <Reduction kHow>
Tensor global_pool(const Call& call) {
  const Tensor& x = call.input(0);
  require_rank_from(x, 2, "the input");
  return reduced(x, extents(first_integers(x.rank()), 2, x.rank()), kHow);
}

template <bool kMultiplies>
Tensor cumulative(const Call& call) {
  const Tensor& x = call.input(0);
  const std::int64_t axis = checked_axis(integer_of(call.input(1), "axis"), x.rank());
  const bool exclusive = call.node.integer("exclusive", 0) != 0;
  const bool reverse = call.node.integer("reverse", 0) != 0;
  const std::int64_t length = x.shape()[axis];
  Tensor y = copy_of(widened(with_axis_moved(x, axis, x.rank() - 1)));
  visit_wide(y.type(), [&]<class T>(std::type_identity<T>) {
    for (std::int64_t first = 0; first < y.size(); first += length) {
      Wrapping<T> total = kMultiplies ? 1 : 0;
      for (std::int64_t i = 0; i < length; ++i) {
        T& value = y.mutable_values<T>()[first + (reverse ? length - 1 - i : i)];
        const Wrapping<T> before =
            std::exchange(total, kMultiplies ? total * value : total + value);
        value = exclusive ? before : total;
      }
    }
  });
  return with_axis_moved(cast(y, x.type()), x.rank() - 1, axis);
}

Ranks reduced_rank(const Signature& call) {
  if (call.node.integer("keepdims", 1) != 0) return {call.rank(0)};
  const Rank axes = call.has(1) ? call.type(1).elements() : std::ssize(call.node.integers("axes"));
  if (axes == 0 && call.node.integer("noop_with_empty_axes", 0) == 0) return {Rank(0)};
  return {rank_difference(call.rank(0), axes)};
}

}  // namespace

void add_reduction_operators(Table& table) {
  using enum Reduction;
  constexpr Traits kSummary{.family = kReduction, .ranks = reduced_rank};
  constexpr Traits kExtreme{.family = kReduction, .properties = kSelects, .ranks = reduced_rank};
  table.add("ReduceSum", &reduce<kSum>, kSummary);
  table.add("ReduceSumSquare", &reduce<kSumSquare>, kSummary);
  table.add("ReduceL1", &reduce<kL1>, kSummary);
  table.add("ReduceL2", &reduce<kL2>, kSummary);
  table.add("ReduceProd", &reduce<kProduct>, kSummary);
  table.add("ReduceMean", &reduce<kMean>, kSummary);
  table.add("ReduceMax", &reduce<kMax>, kExtreme);
  table.add("ReduceMin", &reduce<kMin>, kExtreme);
  table.add("ReduceLogSum", &reduce<kLogSum>, kSummary);
  table.add("ReduceLogSumExp", &reduce<kLogSumExp>, kSummary);
  table.add("GlobalAveragePool", &global_pool<kMean>, {kGlobalPool});
  table.add("GlobalMaxPool", &global_pool<kMax>, {kGlobalPool, kSelects | kKeepsFormat});
  table.add("CumSum", &cumulative<false>);
  table.add("CumProd", &cumulative<true>);
}

}  // namespace opfit::ops
