// Operators that find the largest or the smallest elements along an axis.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "ops/cast.h"
#include "ops/rearrange.h"
#include "ops/table.h"

namespace opfit::ops {
namespace {

struct Ranking {
  std::int64_t count = 1;
  bool largest = true;
  bool last_of_equals = false;
};

// NaN is the largest value, which keeps the order strict and weak, as sorting needs.
template <class T>
bool is_below(T a, T b) {
  return a < b || (std::isnan(b) && !std::isnan(a));
}

// The indices of the best elements along the last axis, best first.
Tensor best_indices(const Tensor& rows, const Ranking& ranking) {
  const std::int64_t length = rows.shape().back();
  if (ranking.count < 0 || ranking.count > length) {
    fail("cannot take {} of {} elements", ranking.count, length);
  }
  Shape shape = rows.shape();
  shape.back() = ranking.count;
  Tensor y(DType::kInt64, shape);
  if (y.size() == 0) return y;
  const Tensor wide = widened(rows);
  Integers order(length);
  std::int64_t* to = y.mutable_values<std::int64_t>().data();
  visit_wide(wide.type(), [&]<class T>(std::type_identity<T>) {
    for (std::int64_t first = 0; first < wide.size(); first += length) {
      const T* row = &wide.values<T>()[first];
      const auto is_better = [&](std::int64_t a, std::int64_t b) {
        if (is_below(row[a], row[b])) return !ranking.largest;
        if (is_below(row[b], row[a])) return ranking.largest;
        return ranking.last_of_equals ? a > b : a < b;
      };
      std::iota(order.begin(), order.end(), 0);
      std::partial_sort(order.begin(), order.begin() + ranking.count, order.end(), is_better);
      to = std::copy_n(order.begin(), ranking.count, to);
    }
  });
  return y;
}

template <bool kLargest>
Tensor arg_extreme(const Call& call) {
  const Tensor& x = call.input(0);
  const std::int64_t axis = call.axis(0);
  const std::int64_t last = x.rank() - 1;
  const Tensor y = best_indices(
      with_axis_moved(x, axis, last),
      {.largest = kLargest, .last_of_equals = call.node.integer("select_last_index", 0) != 0});
  if (call.node.integer("keepdims", 1) != 0) return with_axis_moved(y, last, axis);
  return y.reshaped(extents(y.shape(), 0, last));
}

Outputs top_k(const Call& call) {
  const Tensor& x = call.input(0);
  const std::int64_t axis = call.axis(-1);
  const std::int64_t last = x.rank() - 1;
  const std::int64_t count =
      call.node.opset < 10 ? call.required_integer("k") : integer_of(call.input(1), "K");
  const Tensor rows = with_axis_moved(x, axis, last);
  const Tensor indices =
      best_indices(rows, {.count = count, .largest = call.node.integer("largest", 1) != 0});
  Integers flat = indices.to_integers();
  for (std::int64_t i = 0; i < indices.size(); ++i) flat[i] += i / count * rows.shape().back();
  const Tensor values = taken(rows.reshaped({rows.size()}), 0, flat).reshaped(indices.shape());
  return {with_axis_moved(values, last, axis), with_axis_moved(indices, last, axis)};
}

}  // namespace

void add_ranking_operators(Table& table) {
  table.add("ArgMax", &arg_extreme<true>);
  table.add("ArgMin", &arg_extreme<false>);
  table.add("TopK", top_k);
}

}  // namespace opfit::ops
